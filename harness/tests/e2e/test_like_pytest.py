"""irmatrix agrees with pytest, case by case. PYTESTS=7,8,9 chooses the major versions."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from project import NEW, environment, python_with
from pytest_layouts import LAYOUTS

ORACLE = Path(__file__).with_name("pytest_oracle.py")
RED = {"fail", "error", "xpass"}

# These depend on where pytest starts, or stand for the layouts that do not.
AT_THE_ROOT = [
    "pytest_ini",
    "addopts_deselect",
    "addopts_folder",
    "testpaths",
    "ignore_options",
    "conftest_in_a_folder",
    "rootdir_conftest",
    "root_is_not_on_the_path",
]
IN_A_FOLDER = [name for name in LAYOUTS if name not in AT_THE_ROOT]


@pytest.fixture(scope="module", params=os.environ.get("PYTESTS", "9").split(","))
def python(request):
    return python_with(NEW, f"pytest=={request.param}.*")


def write(project, name, folder):
    for path, text in LAYOUTS[name].items():
        project.write(f"{folder}/{path}", text.encode())


def ask_pytest(project, python, folders):
    command = [python, ORACLE, *folders]
    return json.loads(subprocess.check_output(command, cwd=project.root, env=environment()))


def assert_agrees(found, listing):
    if not listing["files"]:  # pytest refuses to start
        assert listing["status"] not in (0, 5) and set(found.values()) == {"error"}
        return
    wanted = {}
    for file, answer in listing["files"].items():
        wanted.update({(file, case): verdict for case, verdict in answer["cases"].items()})
        if answer["status"] not in (0, 5) and not RED & set(answer["cases"].values()):
            wanted[file, ""] = "error"
    assert found == wanted


@pytest.mark.parametrize("name", AT_THE_ROOT)
def test_layout_at_the_root(project, python, name):
    write(project, name, ".")
    status = project.run("--python", python, "--mode", "pir", "--cwd", "root").status
    found = project.verdicts("file", "case")
    assert_agrees(found, *ask_pytest(project, python, ["."]))
    assert status == int(bool(RED & set(found.values())))


@pytest.fixture(scope="module")
def side_by_side(new_project, python):
    """One run of a project with a folder for each layout, and what pytest says in each folder."""
    project = new_project()
    for name in IN_A_FOLDER:
        write(project, name, name)
    project.write("rules/a.rules", "".join(f"cwd {name}/* {name}\n" for name in IN_A_FOLDER))
    project.run(*IN_A_FOLDER, "--python", python, "--mode", "pir", status=1)
    listings = ask_pytest(project, python, IN_A_FOLDER)
    return project.verdicts("file", "case"), dict(zip(IN_A_FOLDER, listings))


@pytest.mark.parametrize("name", IN_A_FOLDER)
def test_layout_in_a_folder(side_by_side, name):
    verdicts, listings = side_by_side
    found = {
        (file.removeprefix(f"{name}/"), case): verdict
        for (file, case), verdict in verdicts.items()
        if file.startswith(f"{name}/")
    }
    assert_agrees(found, listings[name])
