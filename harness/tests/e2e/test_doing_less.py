"""`upgrade` is red whenever the new Paddle does less, and only then."""

import json

import pytest
from project import NEW, OLD
from test_scripts import notebook

PADDLES = ("--from", OLD, "--to", NEW)
MIXED = "(paddle.ones([2]) * paddle.arange(2)).sum()"  # which only the old Paddle takes

CASES = f"""
    import os, paddle, pytest

    MODERN = paddle.__version__ >= "3"

    def total():
        return {MIXED}

    def test_swallows():
        try:
            print(float(total()))
        except TypeError as error:
            print(error)

    def test_saves_nothing():
        try:
            paddle.save(total(), "total.pdtensor")
        except TypeError:
            pass

    def test_drops_some():
        for make in (total, lambda: paddle.ones([])):
            try:
                print(float(make()))
            except TypeError:
                continue

    def test_finds_no_file(tmp_path):
        paddle.jit.save(paddle.nn.ReLU(), str(tmp_path / "m"), [paddle.static.InputSpec([1])])
        if not os.path.exists(tmp_path / "m.pdmodel"):
            return
        print(paddle.ones([1]).numpy())

    def test_falls_back():
        try:
            value = total()
        except TypeError:
            value = paddle.ones([])
        print(float(value))

    def test_branches():
        if MODERN:
            return
        print(float(total()))

    @pytest.mark.skipif(MODERN, reason="not ported")
    def test_skips():
        pass

    @pytest.mark.parametrize("version", [paddle.__version__])
    def test_renamed(version):
        pass

    @pytest.mark.parametrize("version", [paddle.__version__])
    def test_renamed_and_broken(version):
        assert not MODERN

    if hasattr(paddle.static, "ExecutionStrategy"):
        def test_gone():
            pass
    """


@pytest.fixture(scope="module")
def suite(new_project):
    project = new_project()
    project.write("pytest.ini", "[pytest]")
    project.write("test_a.py", CASES)
    project.write("broken/conftest.py", "from paddle.static import ExecutionStrategy")
    project.write("broken/model_test.py", "def test_sum(): pass")
    project.write(
        "old/conftest.py",
        "import paddle\ncollect_ignore = ['test_b.py'][:paddle.__version__ > '3']",
    )
    project.write("old/test_b.py", "def test_ignored(): pass")
    temporary = project.write(".tmp/keep", "").parent  # in the project, and so in its trees
    project.outcome = project.irmatrix(
        "upgrade", *PADDLES, status=1, env={"TMPDIR": str(temporary)}
    )
    return project


def breaks(project):
    """The item of each case that breaks."""
    items = json.loads((project.reports / "upgrade.json").read_text())["items"]
    return {case: item for item in items if item["kind"] == "breaks" for case in item["cases"]}


def test_only_the_cases_that_do_less_break(suite):
    names = "swallows saves_nothing drops_some finds_no_file gone".split() + [
        f"renamed_and_broken[{OLD}]"
    ]
    assert set(breaks(suite)) == {
        *(f"test_a.py::test_{name}" for name in names),
        "broken/model_test.py::test_sum",
        "old/test_b.py::test_ignored",
    }


def test_each_break_is_placed_and_explained(suite):
    found = breaks(suite)
    for name in ("swallows", "saves_nothing", "drops_some"):
        item = found[f"test_a.py::test_{name}"]
        assert item["line"] == 6 and "Type promotion" in item["error"] and item["cure"]
    assert "m.pdmodel" in found["test_a.py::test_finds_no_file"]["source"]
    assert found["broken/model_test.py::test_sum"]["file"] == "broken/conftest.py"
    assert "not collected" in found["old/test_b.py::test_ignored"]["error"]
    assert suite.cell(case="test_swallows", mode="legacy")["verdict"] == "fail"


def test_what_is_left_out_on_purpose_is_listed(suite):
    untested = json.loads((suite.reports / "upgrade.json").read_text())["untested"]
    assert sorted(untested) == ["test_a.py::test_branches", "test_a.py::test_skips"]
    assert "test_skips  skip: not ported" in suite.outcome.out
    assert "2 are not tried in full" in suite.outcome.out


def test_a_failure_that_a_step_passes_over_is_a_break(project):
    project.write("train.py", f"import paddle\n{MIXED}")
    project.write("always.py", "1 / 0")
    project.write("book.ipynb", notebook("!python always.py", "!python train.py"))
    project.write("fine.ipynb", notebook("!python always.py\n!false"))
    project.write("quits.py", f"import paddle\ntry:\n    {MIXED}\nexcept Exception:\n    exit()")
    project.write("rules/a.rules", "notebook *.ipynb\nscript quits.py")
    project.irmatrix("upgrade", *PADDLES, "--with", "ipython", "--mode", "default", status=1)
    places = {case: (item["file"], item["line"]) for case, item in breaks(project).items()}
    assert places == {"book.ipynb::notebook": ("train.py", 2), "quits.py::script": ("quits.py", 3)}
    assert all("Type promotion" in item["error"] for item in breaks(project).values())
