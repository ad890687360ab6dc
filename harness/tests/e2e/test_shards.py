import json
import shutil

import pytest
from project import read_cells, read_record

PROGRAM = """
    static void passes(void **state) { puts("said"); }
    static void in_legacy(void **state) { assert_string_equal(getenv("IRMATRIX_MODE"), "legacy"); }
    int main(void) {
        struct CMUnitTest all[] = {cmocka_unit_test(passes), cmocka_unit_test(in_legacy)};
        return cmocka_run_group_tests(all, 0, 0);
    }
"""


@pytest.fixture
def programs(project):
    first = project.compile("cases/p0", PROGRAM)
    for index in range(1, 7):
        shutil.copy(first, first.with_name(f"p{index}"))
    return project


def run_shards(project, *more, count=3):
    folders = [project.root / f"s{index}" for index in range(1, count + 1)]
    for index, folder in enumerate(folders, 1):
        project.run("--shard", f"{index}/{count}", "--out", folder, *more)
    return folders


def files_in(folder):
    return sorted({cell["file"].removeprefix("cases/") for cell in read_cells(folder)})


def test_shards_are_complete_and_disjoint_and_merge_to_the_whole(programs):
    programs.run(status=1)
    whole = programs.verdicts("file", "case", "mode")
    folders = run_shards(programs)
    assert list(map(files_in, folders)) == [["p0", "p3", "p6"], ["p1", "p4"], ["p2", "p5"]]
    listed = programs.irmatrix("list", "--shard", "2/3", status=0).out.splitlines()
    assert {line.split("::")[0] for line in listed} == {"cases/p1", "cases/p4"}
    shutil.rmtree(programs.reports)
    programs.irmatrix("merge", *folders, "--out", "reports", status=1)
    assert programs.verdicts("file", "case", "mode") == whole
    assert {programs.log(c) for c in programs.cells() if c["case"] == "all.passes"} == {b"said\n"}
    assert len((programs.reports / "timings.jsonl").read_text().splitlines()) == 1 + 14


def test_timings_balance_the_shards(programs):
    lines = [{"type": "run", "format": 1}] + [
        {"type": "file", "file": f"cases/p{i}", "mode": "pir", "seconds": 60 if i == 4 else 10}
        for i in range(7)
    ]
    programs.write("times.jsonl", "\ufeff" + "\r\n".join(map(json.dumps, lines)))
    first, second = run_shards(programs, "--timings", "times.jsonl", count=2)
    assert files_in(first) == ["p4"] and len(files_in(second)) == 6


def test_merge_is_red_unless_every_shard_is_whole(programs):
    one, two, three = run_shards(programs, "--mode", "legacy")

    def merge(*folders, status):
        return programs.irmatrix("merge", *folders, status=status).err

    merge(one, two, three, status=0)
    assert "shard 2/3 is missing" in merge(one, three, status=1)
    assert read_record(programs.reports)[-1]["exit"] == 1
    assert "<error" in (programs.reports / "junit.xml").read_text()
    assert "shard 2/3 is missing" in merge("reports", "--out", "again", status=1)
    assert "no record" in merge(one, two, "lost", status=1)
    assert "both shard 1" in merge(one, one, two, three, status=2)
    assert "another --out" in merge(one, two, three, "--out", one, status=2)

    record = two / "results.jsonl"
    record.write_bytes(record.read_bytes()[:-60])
    assert "cut short" in merge(one, two, three, status=1)
    (programs.root / "cases/p0").unlink()
    programs.run("--shard", "2/3", "--out", two, "--mode", "legacy", status=0)
    assert "in another way" in merge(one, two, three, status=1)


def test_an_empty_shard_is_no_gap(programs):
    folders = run_shards(programs, "cases/p0", "--mode", "legacy", count=2)
    assert read_record(folders[1])[-1]["exit"] == 5
    programs.irmatrix("merge", *folders, status=0)


def test_an_empty_shard_is_green_only_if_allowed_and_others_have_files(project):
    project.program("cases/test_a", a="")
    project.run("--shard", "2/2", status=5)
    project.run("--shard", "2/2", "--allow-empty", status=0)
    project.irmatrix("report", status=0)
    project.run("--shard", "1/2", "--allow-empty", "-k", "misspelt", "--mode", "pir", status=5)
    (project.root / "cases/test_a").unlink()
    project.run("--shard", "2/2", "--allow-empty", status=5)


def test_shards_of_different_runs_do_not_merge_green(project):
    for name in "ab":
        project.compile(
            f"cases/test_{name}",
            """
            static void one(void **state) {}
            int main(void) {
                const struct CMUnitTest tests[] = {cmocka_unit_test(one)};
                return cmocka_run_group_tests(tests, NULL, NULL);
            }
            """,
        )
    project.run("--shard", "1/2", "--out", "one", status=0)
    project.write("other.rules", "timeout * 5")
    differences = {
        "modes": ("--mode", "pir"),
        "selected cases": ("-k", "one"),
        "rules": ("--rules", "other.rules"),
        "platform": ("--platform", "windows"),
    }
    for what, options in differences.items():
        project.run("--shard", "2/2", "--out", "two", *options, status=0)
        assert f"differ in their {what}" in project.irmatrix("merge", "one", "two", status=1).err
    project.run("--shard", "2/2", "--out", "two", "-j1", "--timeout", 9, status=0)
    project.irmatrix("merge", "one", "two", status=0)
    project.run("--out", "one", "--mode", "pt", status=0)
    project.run("--out", "two", "--mode", "pir", status=0)
    project.irmatrix("merge", "one", "two", status=0)
