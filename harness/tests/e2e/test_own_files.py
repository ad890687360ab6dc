"""irmatrix replaces and deletes only what it wrote, and stays in its project."""

import os
import subprocess

import pytest

PRINTS = """
    static void prints(void **state) { puts("said"); }
    int main(void) {
        struct CMUnitTest all[] = {cmocka_unit_test(prints)};
        return cmocka_run_group_tests(all, 0, 0);
    }"""


@pytest.fixture
def project(project):
    project.compile("cases/program", PRINTS)
    return project


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def write_all(project, files):
    for name, content in files.items():
        project.write(f"reports/{name}", content)


@pytest.mark.parametrize("has_run", [False, True])
@pytest.mark.parametrize(
    "name, content",
    [
        ("results.jsonl", b'{"type": "run", "top1": 0.76}\n'),
        ("index.html", b"<!doctype html>\n<html>\n<title>What irmatrix found</title>\n"),
        ("junit.xml", b'<?xml version="1.0"?>\n<testsuites name="pytest tests"/>'),
    ],
)
def test_a_file_of_the_users_that_is_in_the_way_stops_the_run(project, name, content, has_run):
    project.run("--out", "other", status=0)
    if has_run:
        project.run(status=0)
    write_all(project, {name: content, "logs/train.log": b"mine"})
    before = files_in(project.reports)
    for command in ("run", "merge other"):
        said = project.irmatrix(*command.split(), status=2).err
        assert f"reports/{name} is not from an irmatrix run" in said and "--out" in said
    project.irmatrix("report", status=2)
    after = files_in(project.reports)
    assert all(after[name] == before[name] for name in before.keys() - {"store.sqlite"})


def test_the_users_files_outlast_runs_and_the_last_runs_files_do_not(project):
    project.run("--repeat", "2", status=0)
    project.irmatrix("diff", "reports", "reports", status=0)
    mine = {
        "logs/train.log": b"loss",
        "logs/train-1700000000-1.log": b"named as irmatrix names its own",
        "coverage/index.html": b"<title>Coverage report</title>",
        "coverage/gcov.css": b"body {}",
        "coverage.info": b"TN:legacy\nSF:a.c\n",
        "upgrade.json": b'{\n "items": []\n}',
        "timings.jsonl": b'{"step": 1, "seconds": 2}\n',
        ".hosts/list": b"one",
    }
    write_all(project, mine)
    assert "timings.jsonl is not from an irmatrix run" in project.run(status=0).err
    assert "coverage.info is not from an irmatrix run" in project.run("--coverage", status=2).err
    left = files_in(project.reports)
    assert mine.items() <= left.items()
    logs = {cell["log"] for cell in project.cells()}
    usual = {"results.jsonl", "index.html", "junit.xml", "store.sqlite"}
    assert left.keys() - mine.keys() == logs | usual


def test_links_lead_to_no_loss(project):
    project.run(status=0)
    os.link(project.reports / "results.jsonl", project.root / "baseline.jsonl")
    kept = (project.root / "baseline.jsonl").read_bytes()
    project.run(status=0)
    assert (project.root / "baseline.jsonl").read_bytes() == kept

    (project.reports / "results.jsonl").unlink()
    (project.reports / "results.jsonl").symlink_to("../baseline.jsonl")
    project.run(status=2)
    assert (project.root / "baseline.jsonl").read_bytes() == kept


def test_coverage_is_removed_with_its_run_but_for_what_the_user_has_put_there(project):
    source = project.write("cases/covered.c", "#include <stdio.h>\nvoid helper(void) {}\n")
    subprocess.run(["cc", "--coverage", "-c", source], cwd=source.parent, check=True)
    project.compile(
        "cases/program", PRINTS, link=f"-xnone {source.with_suffix('.o')} -lcmocka -lgcov"
    )
    project.run("--coverage", status=0)
    assert {"coverage.info", "coverage/index.html"} <= files_in(project.reports).keys()
    project.run(status=0)
    assert not list(project.reports.glob("coverage*"))

    project.run("--coverage", status=0)
    mine = {"coverage.info": b"TN:unit\nSF:a.c\n", "coverage/notes.html": b"<title>Notes</title>"}
    write_all(project, mine)
    project.run(status=0)
    left = files_in(project.reports)
    assert {name: left[name] for name in left if name.startswith("coverage")} == mine


def test_damaged_times_cost_only_the_order(project):
    project.run(status=0)
    whole = (project.reports / "timings.jsonl").read_bytes()
    damages = {"timings.jsonl.damaged": b"junk\n", "timings.jsonl.damaged.2": whole + b"{\n"}
    for aside, content in damages.items():
        project.write("reports/timings.jsonl", content)
        said = project.run(status=0).err
        assert said.count("warning: the times are damaged") == 1 and aside in said
    assert damages.items() <= files_in(project.reports).items()
    assert project.run(status=0).err == ""


def test_tests_in_an_output_folder_still_run(project):
    project.compile("reports/program", PRINTS)
    for _ in range(2):
        project.run(".", "--mode", "pir", status=0)
        assert project.verdicts("file").keys() == {"cases/program", "reports/program"}


def test_pytests_own_report_is_left_alone(project):
    project.write("pytest.ini", "[pytest]\naddopts = --junitxml=pytest.xml\n")
    project.write("cases/test_a.py", "def test_a(): pass\n")
    report = project.write("pytest.xml", "of the whole suite")
    project.run("cases/test_a.py", "--mode", "pir", status=0)
    assert report.read_text() == "of the whole suite"


@pytest.mark.parametrize(
    "files, root",
    [
        (["rules/README.md"], "shop"),
        (["rules/ours.rules", "shop/.git/HEAD"], "shop"),
        (["rules/README.md", "rules/OURS.RULES"], "."),
        (["rules/ours.rules", "shop/.git"], "."),
    ],
)
def test_an_unrelated_rules_folder_does_not_move_the_root(project, files, root):
    project.compile("shop/cases/program", PRINTS)
    for name in files:
        project.write(name, "")
    project.run(cwd="shop", status=0)
    (record,) = project.root.rglob("results.jsonl")
    assert record.parents[1] == project.root / root
