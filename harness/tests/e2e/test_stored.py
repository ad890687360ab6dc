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
