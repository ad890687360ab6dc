"""What irmatrix adds to pytest's own behaviour, and projects that are not set up for pytest."""

import json
import re

import pytest
from project import NEW, OLD, python_with, read_record
from shared_run import SharedRun

PIR = ("--mode", "pir")
CLASS = "import unittest\nclass T(unittest.TestCase):\n    def test_ok(self): pass\n"

pir = SharedRun(*PIR)


def by_file(project):
    return project.verdicts("file", "case")


BROKEN = "def test_broken(): assert 1 == 2\n"
HIDING_PLACES = {
    "comment": "# test_broken is new\n" + BROKEN,
    "method": "    def test_broken(self): pass\n" + BROKEN,
    "main": BROKEN + "if __name__ == '__main__': test_broken()",
    "imported": "from shared import test_broken",
    "star": "from shared import *\ndel test_helper",
    "generated": "globals()['test_broken'] = lambda: 1 / 0",
    "nested": "if True:\n    " + BROKEN,
}


@pir.part(status=1)
def functions(project):
    project.write("cases/shared.py", BROKEN + "def test_helper(value): pass\nclass Base: pass")
    for name, source in HIDING_PLACES.items():
        project.write(f"cases/test_{name}.py", CLASS + source)
    project.write("cases/test_helped.py", CLASS + "from shared import test_helper")


def test_no_test_function_is_dropped(functions):
    found = by_file(functions)
    assert {found[f"cases/test_{name}.py", "test_broken"] for name in HIDING_PLACES} == {"fail"}
    assert [key for key in found if "helped" in key[0]] == [("cases/test_helped.py", "T.test_ok")]


@pir.part(status=0)
def places(project):
    once = "import registry\nregistry.names.append(1)\nassert len(registry.names) == 1\n"
    skipped = "class T(unittest.TestCase):\n    @pytest.mark.skip\n    def test_a(self): assert 0"
    project.write("cases/registry.py", "names = []\nclass Base:\n    def test_a(self): pass")
    project.write("cases/test_function.py", once + "def test_a(): pass")
    project.write("cases/test_inherited.py", once + "class TestIt(registry.Base): pass")
    project.write("cases/test_comma.py", "import unittest, pytest\n" + skipped)
    project.write(
        "cases/test_bom.py", b"\xef\xbb\xbfimport pytest, unittest\r\n" + skipped.encode()
    )
    for folder, module in (("v1.2", ".near"), ("test", ".near"), ("tests", "tests.near")):
        project.write(f"cases/{folder}/near.py", "X = 1")
        project.cases(f"cases/{folder}/test_bool.py", f"from {module} import X", mine="assert X")
    project.write("cases/test/__init__.py", "")
    project.write("cases/tests/__init__.py", "")
    project.cases("cases/test/test_int.py", "from test.near import X", mine="assert X")


def test_a_file_is_imported_once_and_from_its_own_place(places):
    assert sorted(by_file(places).values()) == ["pass"] * 6 + ["skip"] * 2


@pytest.mark.parametrize("major", "789")
def test_a_failed_teardown_has_its_own_row_and_a_subtest_hides_nothing(project, major):
    project.write("conftest.py", "")
    project.write(
        "test_a.py",
        """
        import os, unittest, pytest

        @pytest.fixture(scope="module", autouse=True)
        def resource():
            yield
            raise KeyError("module")

        class A(unittest.TestCase):
            @classmethod
            def tearDownClass(cls): raise RuntimeError("class")
            def test_known(self): assert 0

        class TestB:
            def teardown_class(cls): os.abort()
            def test_b(self): pass

        class C(unittest.TestCase):
            def test_subtests(self):
                with self.subTest(1): self.skipTest("no GPU")
                with self.subTest(2): assert 0
        """,
    )
    project.write("rules/a.rules", "xfail test_a::A.test_known")
    project.run(*PIR, "--python", python_with(NEW, f"pytest=={major}.*"), "--retries", 1, status=1)
    assert project.verdicts() == {
        "A.test_known": "xfail",
        "A": "error",
        "TestB.test_b": "pass",
        "TestB": "crash",
        "C.test_subtests": "fail",
        "": "error",
    }
    assert project.cell(case="A")["message"].startswith("RuntimeError: class")
    assert project.cell(case="")["phase"] == "teardown"


def test_files_that_are_left_out_are_named(project):
    project.write("t/test_a.py", "def test_ok(): pass")
    project.write("t/b_test.py", "def test_bad(): assert 0")
    project.write("t/known_test.py", "")
    project.write("t/test_c.c", "#include <cmocka.h>")
    project.write("u/conftest.py", "import paddle\ncollect_ignore = ['test_d.py']")
    project.write("u/test_d.py", "def test_bad(): assert 0")
    project.write("u/test_e.py", "def test_ok(): pass")
    project.write("rules/a.rules", "disable known_test  # a helper")
    said = project.run("t", "u", *PIR, status=0).err
    left_out = [entry["file"] for entry in read_record(project.reports)[0]["left_out"]]
    assert left_out == ["t/b_test.py", "t/test_c.c", "u/test_d.py"]
    assert all(f"{file} is left out" in said for file in left_out)


def test_each_paddle_collects_its_own_files(project):
    ignore = "collect_ignore = ['test_new.py'] if paddle.__version__ < '3' else []"
    project.write("conftest.py", "import paddle\n" + ignore)
    project.write("test_new.py", "def test_a(): pass")
    project.run(*PIR, "--paddle", f"{OLD},{NEW}", status=0)
    assert project.verdicts("paddle") == {NEW: "pass"}


def test_marks_keywords_and_more_arguments(project):
    project.write(
        "cases/test_a.py",
        """
        import pytest, warnings

        @pytest.mark.slow
        def test_train(): pass

        @pytest.mark.parametrize("text", ["not found"])
        def test_error(text): pass

        def test_warns(): warnings.warn("old")
        """,
    )
    project.cases("cases/test_b.py", plain="pass")
    project.write("rules/a.rules", "loader test_b unittest")

    def selected(*options, status=0):
        project.run(*PIR, *options, status=status)
        return {case.split("test_")[1].partition("[")[0] for case in project.verdicts()}

    assert selected("-m", "slow") == {"train"}
    assert selected("-m", "not slow") == {"error", "warns", "plain"}
    assert selected("-m", "absent", status=5) == set()
    assert selected("-k", "*not found*") == {"error"}
    assert selected("-k", "not (SLOW or plain) and test_a") == {"error", "warns"}
    assert "no expression" in project.run("-m", "slow and", status=2).err
    project.run(*PIR, "-x", "--pytest-args", "-W 'error:old'", "--", "cases/test_a.py", status=1)
    assert project.cell(case="test_warns")["verdict"] == "fail"
    project.run("--failed", status=1)
    project.run(*PIR, "--pytest-args=--absent", "cases/test_a.py", status=1)
    assert "--absent" in project.cell(case="")["message"]


def test_hints_name_the_rules_that_init_writes(project):
    project.write("shop/__init__.py", "")
    project.write("data/prices.txt", "1")
    project.write("cases/notes.txt", "a folder that has nothing to do with tests")
    project.cases("tests/test_a.py", imports="import shop", reads="open('data/prices.txt')")
    project.write("demo/test_camera.py", "1 / 0")
    project.run("tests", *PIR, status=1)
    assert "path * ." in project.cell(case="T.test_imports")["message"]
    assert "cwd * root" in project.cell(case="T.test_reads")["message"]
    project.run("tests", *PIR, "-k", "reads", "--cwd", "root", status=0)
    project.irmatrix("init", status=0)
    assert "demo/test_camera.py is left out" in project.run(*PIR, status=0).err
    assert len(project.cells()) == 2
    project.irmatrix("rules", "check", "--strict", status=0)


def test_the_working_directory_can_be_any_folder(project):
    project.write("data/marker", "")
    project.program("cases/test_a", a='assert_int_equal(access("marker", F_OK), 0);')
    project.run(*PIR, "--cwd", "../data", cwd="cases", status=0)
    assert "no folder 'date'" in project.run("--cwd", "date", status=2).err
    project.write("rules/a.rules", "cwd * data")
    project.run(*PIR, "--cwd", "root", status=0)
    project.write("rules/a.rules", "# first\ncwd * date")
    assert "rules/a.rules:2: there is no folder" in project.run(status=2).err


@pytest.mark.parametrize("version", ["", pytest.param("==4.1.0", marks=pytest.mark.slow)])
def test_pytest_cov_reports_once_for_all_files_and_columns(project, version):
    options = "--cov=shop --cov-fail-under=100 --cov-report=term --cov-report=json"
    project.write("pytest.ini", f"[pytest]\naddopts = {options}\npythonpath = .")
    project.write(".coveragerc", "[run]\nparallel = true")
    project.write("test_0.py", "import pytest\npytest.skip(allow_module_level=True)")
    project.write("shop/shared.py", "import paddle")
    for name in "abc":
        project.write(f"shop/{name}.py", "def one():\n    return 1\n")
        imports = f"import shop.shared\nfrom shop.{name} import one"
        project.write(f"test_{name}.py", f"{imports}\ndef test_it(): one()")
    options = ("--with", f"pytest-cov{version}", "--changed", "-j4")
    assert re.findall(r"TOTAL.* (\d+)%", project.run(*options, status=0).out) == ["100"]
    assert json.loads((project.root / "coverage.json").read_text())["totals"]["covered_lines"] == 7
    assert [path.name for path in project.root.rglob(".coverage.*")] == []

    project.write("shop/b.py", "def one():\n    return 1\ndef unused():\n    return 2\n")
    project.run(*options, *PIR, status=1)
    (red,) = [cell for cell in project.cells() if cell["verdict"] == "error"]
    assert red["message"] == "the run's coverage is 88.89%, and pytest-cov requires 100%"
    part = project.run(*options[:2], *PIR, "test_a.py::test_it", status=0)
    assert "limit is not applied" in part.err
