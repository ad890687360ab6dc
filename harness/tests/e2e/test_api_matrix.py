"""A seeded sample of the API matrix, through its make target."""

import json
import os
import subprocess
import sys

import pytest
from project import CHECKOUT, IRMATRIX, NEW

pytestmark = pytest.mark.xdist_group("api-matrix")


def make(folder, *variables):
    build = os.path.relpath(os.path.dirname(IRMATRIX), CHECKOUT)
    command = ["make", "-s", "-o", "all", "api-matrix", f"API_MATRIX={folder}", f"BUILD={build}"]
    return subprocess.run([*command, *variables], cwd=CHECKOUT, capture_output=True, text=True)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("api") / "matrix"
    return folder, make(folder, f"PADDLES={NEW}", r"APIS=^paddle\.\w+$", "SAMPLE=16", "SEED=1")


def test_each_difference_of_the_sample_is_explained(sample):
    folder, done = sample
    assert done.returncode == 0, done.stdout + done.stderr
    assert "16 APIs were compared" in done.stdout and "\nneeds-pir-value  (" in done.stdout
    cases = json.loads((folder / "apis.json").read_bytes())["cases"]
    assert {case.partition("/")[0] for case in cases} == {"eager", "static", "to_static"}


@pytest.mark.parametrize(
    "id, objection",
    [
        ("unheard-of", "no entry of the catalogue knows it"),
        ("fold-of-empty", "fold-of-empty is not given for this release"),
        ("khop-sampler", "khop-sampler does not name this API"),
    ],
)
def test_a_difference_that_no_entry_covers_fails_it(sample, tmp_path, id, objection):
    folder, _ = sample
    record = (folder / "reports/results.jsonl").read_text()
    (tmp_path / "reports").mkdir()
    (tmp_path / "reports/results.jsonl").write_text(record.replace("empty-gradient", id))
    (tmp_path / "apis.json").write_bytes((folder / "apis.json").read_bytes())
    done = subprocess.run(
        [sys.executable, CHECKOUT / "harness/api_matrix/explain.py", tmp_path],
        env={**os.environ, "PYTHONPATH": str(CHECKOUT / "harness/driver")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and objection in done.stdout, done.stderr


def test_a_folder_of_the_user_s_is_not_replaced(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert "is no earlier matrix" in make(tmp_path).stdout
    assert (tmp_path / "notes.txt").read_text() == "mine"
