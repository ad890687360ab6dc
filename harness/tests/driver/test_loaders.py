"""Which loader gets a file, and what the loaders that need no pytest report."""

import json
import textwrap
import unittest

import pytest
from irmatrix._worker.loaders import choose, script, unittest_loader

CASE = "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\n"
LOAD_TESTS = "def load_tests(loader, tests, pattern): return tests\n"


@pytest.mark.parametrize(
    ("text", "settings", "loader"),
    [
        (CASE, {}, "unittest"),
        (CASE, {"pytest_configured": True}, "pytest"),
        (CASE, {"pytest_arguments": ["-m", "slow"]}, "pytest"),
        (CASE, {"loader": "pytest"}, "pytest"),
        (CASE + LOAD_TESTS, {"pytest_configured": True}, "unittest"),
        ("import pytest\n" + CASE, {}, "pytest"),
        ("import pytest\n" + CASE, {"loader": "unittest"}, "unittest"),
        (CASE + "if __name__ == '__main__':\n    import pytest\n", {}, "unittest"),
        (CASE + "def test_b(): pass\n", {}, "pytest"),
        (CASE + "def test_helper(): pass\nT.helper = test_helper\n", {}, "unittest"),
        (CASE + "class TestPlain:\n    def test_b(self): pass\n", {}, "pytest"),
        (CASE + "globals()['test_made'] = lambda tmp_path: None\n", {}, "pytest"),
        (CASE + "globals()['test_helper'] = lambda place: None\n", {}, "unittest"),
        (
            CASE + "class TestMixin:\n    def test_b(s): pass\nclass U(TestMixin, T): pass",
            {},
            "unittest",
        ),
    ],
)
def test_no_case_is_left_to_a_loader_that_would_pass_it_over(
    child, monkeypatch, text, settings, loader
):
    chosen = []
    monkeypatch.setattr(choose, "_run_pytest", lambda *_: chosen.append("pytest"))
    monkeypatch.setattr(unittest_loader, "run", lambda *_: chosen.append("unittest"))
    choose.run(*child("test_chosen.py", text, **settings))
    assert chosen == [loader]


def test_a_file_for_pytest_is_an_error_without_it(child, runner, monkeypatch):
    monkeypatch.setattr(choose, "_has_pytest", lambda: False)
    choose.run(*child("test_chosen.py", CASE + "def test_b(): pass\n"))
    assert runner.verdicts() == {"[]": "error"}
    assert "only pytest would run test_b" in runner.results()["[]"]["message"]


def test_a_listing_from_the_source_has_inherited_cases(child):
    request, _ = child("test_a.py", "1 / 0\n" + CASE + "class U(T): pass\ndef test_b(): pass\n")
    names = [case["name"] for case in choose.list_without_import(request)]
    assert names == ["test_b", "T.test_a", "U.test_a"]
    assert choose.list_without_import(child("test_b.py", "def (")[0]) is None


@pytest.fixture
def run_unittest(child, monkeypatch):
    for name in vars(unittest.TestSuite).copy():  # the loader wraps some of these for good
        if name.startswith(("_handle", "_tearDown")):
            monkeypatch.setattr(unittest.TestSuite, name, getattr(unittest.TestSuite, name))
    return lambda text: choose.run(
        *child("test_run.py", "import sys, unittest\n" + textwrap.dedent(text))
    )


def test_each_way_for_a_case_to_end(run_unittest, runner):
    run_unittest("""
        class T(unittest.TestCase):
            def test_pass(self): pass
            def test_fail(self): assert False
            def test_error(self): {}["key"]
            def test_exit(self): sys.exit(0)
            def test_skip(self): self.skipTest("why")
            def test_cleanup(self): self.addCleanup(lambda: 1 / 0)
            def test_subtests(self):
                with self.subTest(): self.skipTest("why")
                with self.subTest(): self.fail()
                with self.subTest(): pass
            @unittest.expectedFailure
            def test_marked(self): pass
    """)
    assert runner.verdicts() == {
        "T.test_pass": "pass",
        "T.test_fail": "fail",
        "T.test_error": "error",
        "T.test_exit": "error",
        "T.test_skip": "skip",
        "T.test_cleanup": "error",
        "T.test_subtests": "fail",
        "T.test_marked": "pass",
    }
    assert [name for name, one in runner.results().items() if one["mark"]] == ["T.test_marked"]


def test_a_fixtures_failure_goes_to_those_that_depend_on_it(run_unittest, runner):
    runner.picks = lambda name: name != "A.test_left_out"
    run_unittest("""
        def tearDownModule(): raise OSError
        class A(unittest.TestCase):
            @classmethod
            def setUpClass(cls): sys.exit(0)
            def test_a(self): pass
            def test_b(self): pass
            def test_left_out(self): pass
        class B(unittest.TestCase):
            @classmethod
            def tearDownClass(cls): raise OSError
            def test_a(self): pass
    """)
    errors = dict.fromkeys(["A.test_a", "A.test_b", "[B]", "[]"], "error")
    assert runner.verdicts() == {**errors, "B.test_a": "pass"}


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("assert __name__ == '__main__' and sys.argv[1:] == ['--fast']", "pass"),
        ("sys.exit()", "pass"),
        ("sys.exit(3)", "fail"),
        ("sys.exit('no data')", "fail"),
        ("raise KeyboardInterrupt", "fail"),
    ],
)
def test_a_script_ends_as_under_python(child, runner, monkeypatch, text, verdict):
    monkeypatch.setattr(script, "join_and_run_exit_handlers", lambda: None)  # they are pytest's
    choose.run(*child("train.py", "import sys\n" + text, kind="script", arguments=["--fast"]))
    assert runner.verdicts() == {"script": verdict}


def notebook(*cells, language="python"):
    """A cell is its source, or that with its tags."""
    written = [
        {"cell_type": "code", "metadata": {"tags": tags}, "source": source.splitlines(True)}
        for source, *tags in ([cell] if isinstance(cell, str) else cell for cell in cells)
    ]
    metadata = {"kernelspec": {"language": language}}
    return json.dumps({"cells": written, "metadata": metadata}, indent=1)


def test_a_notebooks_failure_is_at_its_line_of_the_file(child, runner):
    text = notebook(
        "import asyncio\nx = await asyncio.sleep(0, 0)",
        ("x = 1", "skip-execution"),
        ("raise OSError", "raises-exception"),
        "y = 2\ny / x",
    )
    choose.run(*child("a.ipynb", text, kind="notebook"))
    result = runner.results()["notebook"]
    assert result["causes"] == ["ZeroDivisionError: division by zero"]
    assert "in cell 4" in result["message"]
    assert text.split("\n")[result["frames"][-1]["line"] - 1].strip() == '"y / x"'


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (notebook(" \n"), "has no code"),
        (notebook("1", language="R"), "is in R"),
        (notebook("%time x = 1"), "cell 1 uses a magic, which needs IPython"),
        (notebook("1")[:-5], "no notebook of format 4"),
        ('{"worksheets": []}', "no notebook of format 4"),
    ],
)
def test_a_notebook_that_cannot_run_is_no_pass(child, runner, text, reason):
    choose.run(*child("a.ipynb", text, kind="notebook"))
    assert runner.verdicts() == {"notebook": "error"}
    assert reason in runner.results()["notebook"]["message"]
