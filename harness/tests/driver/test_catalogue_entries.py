"""What can be checked of the catalogue without Paddle. e2e/test_catalogue.py runs the examples."""

import ast
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from irmatrix._migration import catalogue, causes
from irmatrix._migration.catalogue.measured import MEASURED
from irmatrix._migration.catalogue.renames import RENAMES

FOLDER = Path(catalogue.__path__[0])
WITH_FOLDERS = [change.id for change in catalogue.changes() if change not in RENAMES + MEASURED]


def assertions_of(source):
    nodes = ast.walk(ast.parse(source))
    return [ast.unparse(node) for node in nodes if isinstance(node, ast.Assert)]


@pytest.mark.parametrize("id", WITH_FOLDERS)
def test_both_examples_assert_the_same(id):
    folder = FOLDER / id.replace("-", "_")
    before, after = (folder / "before.py").read_text(), (folder / "after.py").read_text()
    assert assertions_of(before) == assertions_of(after) != []
    assert (before.count("  # site\n"), after.count("# site")) == (1, 0)


def test_no_entry_has_the_id_of_a_cause_that_is_worked_out():
    worked_out = set(re.findall(r'Words\(\s*"([a-z-]+)"', Path(causes.__file__).read_text()))
    assert "moved-name" in worked_out
    assert worked_out & {change.id for change in catalogue.changes()} == set()


def test_an_entry_that_asks_more_of_an_error_comes_first():
    ids = [change.id for change in catalogue.changes()]
    assert ids.index("numpy-scalar-of-tensor") < ids.index("numpy-scalar")


def test_the_manual_s_list_of_changes_is_current():
    checkout = Path(__file__).resolve().parents[3]
    made = subprocess.check_output(
        [sys.executable, checkout / "scripts/changes_page.py"], text=True
    )
    assert (checkout / "docs/changes.md").read_text() == made, "run scripts/changes_page.py"


# A file, a mistake in it, and what the error must say.
MISTAKES = [
    ("round_half/__init__.py", "summary=", "sumary=", "round-half", "'sumary'"),
    ("round_half/__init__.py", "when=", "wen=", "round-half", "'wen'"),
    ("round_half/__init__.py", "Change(", "Change((", "round-half", "SyntaxError"),
    ("round_half/__init__.py", "CHANGE", "CHANGES", "round-half", "'CHANGE'"),
    ("round_half/__init__.py", "{paddle}", "{padle}", "round-half", "'padle'"),
    ("round_half/__init__.py", '"3.1"', '"v3"', "round-half", "v3 is not a release"),
    ("value_name/__init__.py", "name of Value", "name of (Value", "value-name", "missing )"),
    ("value_name/__init__.py", "    error=", "    # error=", "value-name", "needs one of"),
    ("value_name/__init__.py", "    summary=", "    # summary=", "value-name", "needs a summary"),
    ("value_op/__init__.py", '["Variable.op"]', '"Variable.op"', "value-op", "must be a list"),
    ("renames.py", "numpy-mat", "round-half", "round-half", "same id"),
    ("renames.py", "numpy-mat", "to-variable", "to-variable", "same id"),
    ("renames.py", "RENAMES = [", "RENAMES = [[", "renames.py", "SyntaxError"),
]


@pytest.fixture(scope="module")
def driver_copy(tmp_path_factory):
    return shutil.copytree(FOLDER.parents[1], tmp_path_factory.mktemp("driver") / "irmatrix")


@pytest.mark.parametrize("file, right, wrong, entry, fault", MISTAKES)
def test_a_mistake_stops_a_scan_and_names_its_entry(driver_copy, file, right, wrong, entry, fault):
    path = driver_copy / "_migration/catalogue" / file
    source = path.read_text()
    assert right in source
    job = {"task": "scan", "files": [], "interpreters": [["python", "2.6"], ["python", "3.3"]]}
    program = f"from irmatrix._migration.command import answer; answer({job})"
    shutil.rmtree(path.parent / "__pycache__", ignore_errors=True)
    path.write_text(source.replace(right, wrong))
    done = subprocess.run(
        [sys.executable, "-B", "-c", program],
        cwd=driver_copy.parent,
        capture_output=True,
        text=True,
    )
    path.write_text(source)
    assert done.returncode == 1 and "Traceback" not in done.stderr, done.stderr
    assert f"entry {entry}, in " in done.stderr and fault in done.stderr, done.stderr
