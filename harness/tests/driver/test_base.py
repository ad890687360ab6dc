"""Whose a file is, and the order of versions."""

import os

import pytest
from irmatrix._base.places import DRIVER, is_own, is_standard
from irmatrix._base.versions import release


@pytest.mark.parametrize(
    ("path", "root", "own"),
    [
        ("/p/model.py", "/p", True),
        ("/p/model.py", "/", True),
        ("/ml-packages/p/model.py", "/ml-packages/p", True),
        ("/p/ml-packages/model.py", "/p", True),
        ("/p/lib/python3_tools/model.py", "/p", True),
        ("/usr/lib/python3/site-packages/p/model.py", "/usr/lib/python3/site-packages/p", True),
        ("/p2/model.py", "/p", False),
        ("/p/.venv/lib/python3.11/site-packages/numpy/core.py", "/p", False),
        ("/p/conda/lib/python3.11/random.py", "/p", False),
        ("/p/dist-packages/six.py", "/p", False),
        (DRIVER + "_same.py", "/", False),
    ],
)
def test_which_files_are_the_projects_own(path, root, own):
    assert is_own(path, root) == own


def test_an_installed_package_is_no_part_of_the_standard_library():
    assert is_standard(os.__file__) and is_standard("<frozen os>")
    assert not is_standard(os.path.join(os.path.dirname(os.__file__), "site-packages/six.py"))


def test_a_source_build_is_the_newest():
    ordered = ["2.6.2", "3", "3.0.1rc1", "3.2.2", "3.10.0", "0.0.0"]
    assert sorted(reversed(ordered), key=release) == ordered
    assert release("3.0") == release("3.0.0b2")
