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


def ask_pytest(project, python, *arguments):
    answer = project.root.parent / "answer.json"
    answer.unlink(missing_ok=True)
    command = [python, ORACLE, answer, *arguments]
    subprocess.run(command, cwd=project.root, env=environment(), capture_output=True)
    return json.loads(answer.read_text())


@pytest.mark.parametrize("major", os.environ.get("PYTESTS", "9").split(","))
@pytest.mark.parametrize("name", LAYOUTS)
def test_layout(project, name, major):
    for path, text in LAYOUTS[name].items():
        project.write(path, text.encode())
    python = python_with(NEW, f"pytest=={major}.*")
    status = project.run("--python", python, "--mode", "pir", "--cwd", "root").status
    found = {(cell["file"], cell["case"]): cell["verdict"] for cell in project.cells()}

    listing = ask_pytest(project, python, "--collect-only")
    if not listing["files"]:  # pytest refuses to start
        assert listing["status"] not in (0, 5) and set(found.values()) == {"error"}
        return
    wanted = {}
    for file in listing["files"]:
        answer = ask_pytest(project, python, file)
        wanted.update({(file, case): verdict for case, verdict in answer["cases"].items()})
        if answer["status"] not in (0, 5) and not RED & set(answer["cases"].values()):
            wanted[file, ""] = "error"
    assert found == wanted
    assert status == int(bool(RED & set(wanted.values())))
