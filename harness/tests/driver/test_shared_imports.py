"""Which imports may be made once, before the files that have them."""

import pytest
from irmatrix._tools.prologue import Prologues
from irmatrix._tools.shared_imports import choose_groups


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
        return str(tmp_path / name)

    write("quiet.py", "import os\ndef f(): os.abort()")
    write("loud.py", "print()")
    write("louder.py", "print()")
    return write


@pytest.mark.parametrize(
    ("between", "reaches"),
    [
        ("import os, paddle", True),
        ("sys.path.insert(0, os.path.dirname(__file__))", True),
        ("if __name__ == '__main__': main()", True),
        ("os.environ['A'] = '1'", False),
        ("os.environ.setdefault('A', '1')", False),
        ("quiet.LIMIT = 3", False),
        ("paddle.enable_static()", False),
        ("assert False", False),
        ("if flag:\n    import louder", False),
        ("import is_nowhere", False),
    ],
)
def test_the_prologue_ends_at_what_a_later_import_could_notice(write, tmp_path, between, reaches):
    file = write("test_a.py", f"import quiet\n{between}\nimport loud\n")
    found = [(one.name, one.acts) for one in Prologues([str(tmp_path)]).of(file, [])]
    assert found == [("quiet", False), ("loud", True)][: 1 + reaches]


def test_a_conftest_that_acts_comes_before_every_import(write, tmp_path):
    file = write("test_a.py", "import loud")
    for hook, count in [("pytest_addoption", 1), ("pytest_configure", 0)]:
        conftest = write("conftest.py", f"def {hook}(config): pass")
        assert len(Prologues([str(tmp_path)]).of(file, [conftest])) == count


@pytest.mark.parametrize(
    ("imports", "groups"),
    [
        (["loud, louder"] * 3, [([0, 1, 2], ["loud", "louder"])]),
        (["loud, louder"] * 2, []),
        (["loud, louder", "loud", "loud, louder"], [([0, 1, 2], ["loud"])]),
        (["loud, louder", "louder, loud", "loud, louder"], []),
        (["loud", "os", "loud", "loud"], [([0, 2, 3], ["loud"])]),
    ],
)
def test_files_share_only_what_they_import_in_one_order(write, tmp_path, imports, groups):
    settings = {"paths": [], "cwd": "/", "loader": "unittest", "pytest_configured": False}
    files = [
        {"file": write(f"test_{at}.py", f"import {names}"), **settings}
        for at, names in enumerate(imports)
    ]
    found = choose_groups({"root": str(tmp_path), "files": files})
    named = [(one["files"], [each["name"] for each in one["shared"]["modules"]]) for one in found]
    assert named == groups
