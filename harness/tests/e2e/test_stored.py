"""What users have stored opens whole. The files of a released format are never edited."""

import json
import shutil

import pytest
from project import CHECKOUT, read_cells


@pytest.mark.parametrize(
    "stored", sorted(CHECKOUT.glob("harness/tests/stored/format-*")), ids=lambda path: path.name
)
def test_a_released_format_opens_whole(project, stored):
    project.reports.mkdir()
    shutil.copy(stored / "timings.jsonl", project.reports)
    project.irmatrix("merge", stored, status=1)
    assert project.cells() == read_cells(stored)

    def times(folder):
        return [json.loads(line) for line in (folder / "timings.jsonl").read_text().splitlines()][
            1:
        ]

    assert times(project.reports) == times(stored)
    project.write("cases/test_a.py", "")
    told = project.irmatrix("rules", "explain", "test_a", "--rules", stored, status=0).out
    assert "180" in told and "two words" in told and "cinn" in told


def test_a_newer_format_is_refused(project):
    project.write("reports/results.jsonl", '{"type":"run","format":2}\n')
    assert "results.jsonl:1: format 2 is newer" in project.irmatrix("report", status=2).err


@pytest.mark.parametrize(
    "release, rerun",
    [
        ("ee66ad3", "--mode default --paddle 3.3.1 --timeout 30 --out ee66ad3"),
        ("527198c", "--mode default --paddle 3.3.1 --timeout 30 --path ."),
    ],
)
def test_a_released_output_folder_opens_whole_and_is_still_its_own(project, release, rerun):
    """ee66ad3's is of a run on two Paddles, and 527198c's is of an upgrade."""
    stored = CHECKOUT / f"harness/tests/stored/folder-{release}"
    shutil.copytree(stored, project.reports)
    project.irmatrix("merge", "reports", "--out", "copy", status=1)
    for copied, cell in zip(read_cells(project.root / "copy"), read_cells(stored), strict=True):
        assert cell.items() <= copied.items()
    project.irmatrix("report", status=1)
    assert (
        f"irmatrix run tests/test_a.py::T.test_promotes {rerun}"
        in (project.reports / "junit.xml").read_text()
    )
    if (stored / "upgrade.json").exists():
        (old,), (new,) = (
            json.loads((folder / "upgrade.json").read_text())["items"]
            for folder in (stored, project.reports)
        )
        assert old.items() <= new.items()
    (run,) = json.loads(project.irmatrix("history", "--json", status=0).out)["runs"]
    assert (run["total"], run["left_to_migrate"]) == (len(read_cells(stored)), 1)

    shutil.copytree(stored, project.root / "untouched")
    project.program("cases/program", a="")
    project.run("--out", "untouched", status=0)
    left = {path.name for path in (project.root / "untouched").rglob("*.*")}
    assert left == {"results.jsonl", "timings.jsonl", "store.sqlite", "index.html", "junit.xml"}
