"""A child skips Python's own exit, and must not crash where Python would not."""

import shutil

from project import CHECKOUT


def test_scopes_that_are_still_alive_do_not_crash_the_exit(project):
    # This case fails inside an executor, and so leaves tensors in a scope.
    case = "cases/legacy/test_saved_elsewhere.py::FromLegacyOfPaddle3.test_executor"
    for folder in "cases", "rules":
        shutil.copytree(CHECKOUT / folder, project.root / folder, dirs_exist_ok=True)
    project.run(case, "--mode", "pt", "--repeat", 3, status=0)
    assert project.verdicts() == {"FromLegacyOfPaddle3.test_executor": "xfail"}
