"""What run, upgrade, why, shards and hosts have in common: one set of options."""

import json

import pytest
from project import NEW, OLD, paddle_python, read_cells

ON_OLD = "import importlib.metadata as m\nIS_OLD = m.version('paddlepaddle') < '3'"


@pytest.mark.parametrize(
    "option",
    [
        "--compare-values",
        "--isolate=case",
        "--cwd=root",
        "--path=cases",
        "--retries=1",
        "-m=a or not a",
    ],
)
def test_shards_that_ran_with_different_options_do_not_merge_green(project, option):
    option = option.split("=")
    for name in "ab":
        project.program(f"cases/{name}", one="")
    project.run("--shard", "1/2", "--out", "one", status=0)
    project.run("--shard", "2/2", "--out", "two", *option, status=0)
    told = project.irmatrix("merge", "one", "two", status=1).err
    assert f"differ in their {'--marks' if option[0] == '-m' else option[0]};" in told
    # A path counts by where it leads in the root.
    same = [project.root / word if word == "cases" else word for word in option]
    project.run("--shard", "1/2", "--out", "one", *same, status=0)
    project.irmatrix("merge", "one", "two", status=0)


def test_failed_reruns_the_columns_of_every_run_that_was_merged(project):
    project.program("cases/a", one="fail();")
    for mode in ("pt", "pir"):
        project.run("--mode", mode, "--out", mode, status=1)
    project.irmatrix("merge", "pt", "pir", status=1)
    project.run("--failed", status=1)
    assert project.verdicts("mode") == {"pt": "fail", "pir": "fail"}


def test_why_and_failed_take_the_last_runs_options_from_any_folder(project):
    project.write("more/a.rules", "env * SET=1\nmodes * pir")
    project.program("cases/a", one='assert_non_null(getenv("SET"));', two="fail();")
    project.run("--rules", "more", status=1)
    told = project.irmatrix("why", "a::T.test_one", "--runs", "2", cwd="cases", status=0).out
    assert "not red now" in told
    project.run("--failed", cwd="cases", status=1)
    assert project.verdicts() == {"T.test_two": "fail"}


def test_upgrade_takes_the_options_of_run(project):
    project.cases(
        "tests/test_a.py", ON_OLD, fine="pass", breaks="assert IS_OLD or os.getenv('MENDED')"
    )
    project.cases("tests/test_b.py", fine="pass")
    pair = ("--from", paddle_python(OLD), "--to", paddle_python(NEW), "--no-compare-values")
    project.write("hosts.txt", ":\n:\n")

    def upgrade(*options, **more):
        return project.irmatrix("upgrade", *options, **more).out

    assert "1 of the 3 cases" in upgrade(*pair, "--hosts", "hosts.txt", "--out", "hosts", status=1)
    (item,) = json.loads((project.root / "hosts/upgrade.json").read_text())["items"]
    assert (item["kind"], item["cases"]) == ("breaks", ["tests/test_a.py::T.test_breaks"])

    upgrade(*pair, "--baseline", "hosts", status=0)
    assert "1 of 2 files must run" in upgrade(*pair, "--changed", status=1)
    assert {cell["file"] for cell in project.cells() if cell.get("reused")} == {"tests/test_b.py"}
    assert len(project.cells()) == len(read_cells(project.root / "hosts")) == 7

    assert "does not break" in upgrade("--failed", env={"MENDED": "1"}, status=0)
    assert project.verdicts("case", "paddle") == {("T.test_breaks", v): "pass" for v in (OLD, NEW)}

    upgrade("tests/test_a.py::T.test_breaks", *pair, "--debug", status=1)
    assert project.verdicts("paddle", "mode") == {(NEW, "default"): "fail"}
