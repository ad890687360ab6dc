import re
import subprocess

from project import NEW, environment, paddle_python
from shared_run import SharedRun

both_irs = SharedRun("-j1", "--isolate", "file")
isolated = SharedRun("--mode", "pir", "--isolate", "case")


@both_irs.part(status=1)
def for_unittest(project):
    project.write(
        "cases/test_generated.py",
        """
        import unittest, irmatrix

        def test_helper(value): return value

        class Base(unittest.TestCase):
            def __init__(self, name="test_a", good=True):
                super().__init__(name)
                self.good = good
            def test_a(self): self.assertTrue(test_helper(self.good))

        class Wrapping(unittest.TestSuite):
            def run(self, result):
                Inside.wrapped = True
                return super().run(result)

        class Inside(unittest.TestCase):
            def test_wrapped(self): assert self.wrapped
            def test_runs_a_suite_itself(self):
                result = unittest.TestSuite([Base(good=False)]).run(unittest.TestResult())
                assert len(result.failures) == 1

        def load_tests(loader, tests, pattern):
            inside = Wrapping([loader.loadTestsFromTestCase(Inside)])
            named = type("In_" + irmatrix.mode(), (Base,), {})
            return unittest.TestSuite([Base(), Base(good=False), Base(), inside, named()])
        """,
    )
    project.write("cases/package/__init__.py", "")
    project.write("cases/package/near.py", "VALUE = 1")
    project.cases("cases/package/test_relative.py", "from .near import VALUE", a="assert VALUE")
    project.write("cases/test_skipped.py", "import unittest\nraise unittest.SkipTest('no device')")
    project.write("cases/test_syntax.py", b"\xef\xbb\xbfimport os\r\ndef broken(:\r\n")


def test_unittest_s_own_loader(for_unittest):
    in_pir = {
        c["case"] or c["file"]: c["verdict"] for c in for_unittest.cells() if c["mode"] == "pir"
    }
    assert in_pir == {
        "Base.test_a": "pass",
        "Base.test_a#2": "fail",
        "Base.test_a#3": "pass",
        "Inside.test_wrapped": "pass",
        "Inside.test_runs_a_suite_itself": "pass",
        "In_pir.test_a": "pass",
        "T.test_a": "pass",
        "cases/test_skipped.py": "skip",
        "cases/test_syntax.py": "error",
    }
    assert for_unittest.cell(case="In_legacy.test_a")["mode"] == "legacy"
    assert for_unittest.cell(file="cases/test_syntax.py", mode="pir")["line"] == 2


def test_one_of_several_cases_with_one_name_can_be_chosen(for_unittest, project):
    for_unittest.copy_to(project)
    project.run("cases/test_generated.py::Base.test_a#2", "--mode", "pir", status=1)
    assert project.verdicts() == {"Base.test_a#2": "fail"}


TWO_CLASSES = "import os, unittest\n" + "".join(
    f"class {name}(unittest.TestCase):\n"
    "    def test_1(self): print(os.getpid(), os.environ['TMPDIR'])\n"
    "    test_2 = test_1\n"
    for name in "AB"
)


@both_irs.part(status=0)
def by_file(project):
    project.write("cases/test_by_file.py", TWO_CLASSES)
    project.write("rules/by_file.rules", "modes test_by_file pir")


@isolated.part(status=0)
def by_class(project):
    project.write("cases/test_by_class.py", TWO_CLASSES)
    project.write("rules/a.rules", "isolate test_by_class class")


@isolated.part(status=0)
def by_case(project):
    project.write("cases/test_by_case.py", TWO_CLASSES)


def test_each_unit_of_isolation_has_its_own_process_and_folder(by_file, by_class, by_case):
    for unit, processes in ((by_file, 1), (by_class, 2), (by_case, 4)):
        said = [unit.log(cell).split() for cell in unit.cells()]
        assert [len(set(column)) for column in zip(*said)] == [processes] * 2


@isolated.part(status=1)
def vanishing(project):
    unstable = "setattr(B, f'test_{os.getpid()}', B.test_1)"
    project.write("cases/test_vanishing.py", TWO_CLASSES + unstable)


def test_a_case_that_vanishes_is_an_error(vanishing):
    assert "same in every process" in vanishing.cell(verdict="error")["message"]


@both_irs.part(status=0)
def draws(project):
    for name in "ab":
        draw = "print(numpy.random.rand(), random.random(), paddle.rand([1]).item())"
        project.cases(f"cases/test_draws_{name}.py", "import numpy, random", a=draw)
    project.write("rules/draws.rules", "modes test_draws_* pir")


def test_unseeded_draws_differ_between_files(draws):
    first, second = (draws.log(cell).split() for cell in draws.cells())
    assert len(first) == 3 and all(a != b for a, b in zip(first, second))


PYTEST_FILE = """
    import pytest, paddle

    @pytest.mark.parametrize("n", [1, 2, pytest.param(3, marks=pytest.mark.xfail)])
    def test_numbers(n, two): assert n == two

    @pytest.mark.skipif(not paddle.framework.use_pir_api(), reason="needs PIR")
    def test_pir(): pass

    @pytest.mark.xfail(strict=True)
    def test_strict(): pass

    @pytest.mark.xfail
    def test_lenient(): pass

    def test_raises(): raise KeyError("x")
    def test_bad_setup(absent): pass
    def test_bad_teardown(breaks_later): pass
    def test_builtin_fixtures(capsys, tmp_path, cache, monkeypatch):
        print("hi")
        assert capsys.readouterr().out == "hi\\n"

    class TestOuter:
        def test_method(self, two): assert two == 2
        class TestInner:
            def test_method(self): pytest.skip("inner")
"""


@both_irs.part(status=1)
def for_pytest(project):
    project.write(
        "cases/own/conftest.py",
        """
        import pytest

        @pytest.fixture(scope="session")
        def two(): return 2

        @pytest.fixture
        def breaks_later():
            yield
            raise RuntimeError("teardown")
        """,
    )
    project.write("cases/own/sub/test_a.py", PYTEST_FILE)


def test_a_pytest_project_gets_pytest_s_verdicts(for_pytest):
    words = {"PASSED": "pass", "FAILED": "fail", "SKIPPED": "skip"}
    for mode, flag in (("legacy", "0"), ("pir", "1")):
        command = [paddle_python(NEW), "-m", "pytest", "-v", "cases/own"]
        env = environment(FLAGS_enable_pir_api=flag)
        said = subprocess.run(command, cwd=for_pytest.root, env=env, capture_output=True, text=True)
        lines = re.findall(r"^cases/own/sub/test_a.py::(\S+) ([A-Z]+)", said.stdout, re.MULTILINE)
        wanted = {name.replace("::", "."): words.get(word, word.lower()) for name, word in lines}
        assert len(wanted) == 12
        wanted["test_strict"] = "xpass"  # pytest calls it FAILED; both are red
        assert {c["case"]: c["verdict"] for c in for_pytest.cells() if c["mode"] == mode} == wanted
    failure = for_pytest.cell(case="test_numbers[1]", mode="pir")
    assert failure["message"].startswith("AssertionError: assert 1 == 2") and failure["line"] == 4


@both_irs.part(status=1)
def detected(project):
    project.write("cases/ini/test_functions.py", "def test_fails(): assert 0")
    project.write(
        "cases/ini/test_class.py", "class TestPlain:\n    def test_method(self): assert 0"
    )
    project.cases("cases/ini/test_mixed.py", "def test_beside(): assert 0", a="pass")
    project.cases("cases/ini/test_ruled.py", "def test_unused_helper(): assert 0", b="pass")
    project.write("cases/ini/test_none.py", "import pytest")
    project.write("cases/ini/test_import.py", "import pytest, nothing_of_this_name")
    project.write("cases/ini/test_skip.py", "import pytest\npytest.importorskip('nothing_at_all')")
    project.write("cases/ini/bad/conftest.py", "raise RuntimeError('MARK')")
    project.write("cases/ini/bad/test_conftest.py", "def test_a(): pass")
    project.write(
        "cases/ini/test_deaths.py",
        """
        import os, time, pytest, irmatrix, paddle

        @pytest.fixture(scope="module")
        def leaves_mode(): paddle.pir_utils.OldIrGuard().__enter__()

        def test_in_mode(leaves_mode): assert paddle.framework.use_pir_api()
        def test_leaves(): os._exit(0)
        def test_hangs(): time.sleep(60)
        def test_quits(): pytest.exit("enough", 0)
        def test_after(): pass

        @irmatrix.legacy_only
        def test_decorated(): assert 0
        """,
    )
    project.write("cases/ini/pytest.ini", "[pytest]\naddopts = -x -v")
    project.write(
        "rules/detected.rules",
        "modes cases/ini/* pir\nloader test_ruled unittest\ntimeout *::test_hangs 1",
    )


def test_pytest_is_detected_and_supervised(detected):
    assert {c["case"] or c["file"]: c["verdict"] for c in detected.cells()} == {
        "test_fails": "fail",
        "TestPlain.test_method": "fail",
        "test_beside": "fail",
        "T.test_a": "pass",
        "T.test_b": "pass",
        "cases/ini/test_none.py": "error",
        "cases/ini/test_import.py": "error",
        "cases/ini/test_skip.py": "skip",
        "cases/ini/bad/test_conftest.py": "error",
        "test_in_mode": "pass",
        "test_leaves": "crash",
        "test_hangs": "timeout",
        "test_quits": "error",
        "test_after": "pass",
        "test_decorated": "disabled",
    }
    assert b"MARK" in detected.log(detected.cell(file="cases/ini/bad/test_conftest.py"))
    assert detected.cell(file="cases/ini/test_import.py")["message"].startswith(
        "ModuleNotFoundError"
    )


def test_a_file_that_needs_pytest_is_red_without_it(project):
    project.write("cases/hide_pytest.py", "import sys\nsys.modules['pytest'] = None")
    project.write("cases/test_a.py", "def test_never_run(): pass")
    project.write("rules/a.rules", "preload * hide_pytest")
    project.run("--mode", "pir", status=1)
    assert "only pytest would run test_never_run" in project.cell(case="")["message"]


@isolated.part(status=1)
def messages(project):
    header = """
        import numpy as np
        class Mute(Exception):
            def __str__(self): raise TypeError
        def mismatch(x): return paddle.concat([x, paddle.ones([3, 5])])
    """
    project.cases(
        "cases/test_messages.py",
        header,
        mute="raise Mute",
        numpy="np.testing.assert_allclose(1, 2)",
        converted="paddle.jit.to_static(mismatch, full_graph=True)(paddle.ones([2, 2]))",
    )


def test_the_first_line_of_a_message_is_its_cause(messages):
    causes = {cell["case"]: cell["message"].splitlines()[0] for cell in messages.cells()}
    assert causes["T.test_mute"] == "Mute: (a message that cannot be printed)"
    assert causes["T.test_numpy"].startswith("AssertionError: Not equal to tolerance")
    assert "dimension" in causes["T.test_converted"]


@both_irs.part(status=1)
def never_started(project):
    skipping = "    @classmethod\n    def setUpClass(cls): raise unittest.SkipTest('no GPU')\n"
    for size in (20, 50, 200):  # which objects share an address depends on the allocator
        methods = "".join(f"    def test_{i}(self): pass\n" for i in range(size))
        header = "".join(
            f"class {name}(unittest.TestCase):\n{skipping}{methods}" for name in "ABCD"
        )
        project.cases(
            f"cases/test_size_{size}.py", header, a="open('ran', 'a').write('x')", b="1 / 0"
        )
    project.write("rules/sizes.rules", "modes test_size_* pir")


def test_cases_that_never_start_leave_the_others_their_own_verdicts(never_started):
    for cell in never_started.cells():
        assert cell["verdict"] == {"T.test_a": "pass", "T.test_b": "error"}.get(
            cell["case"], "skip"
        )
    assert (never_started.reports / f"files/{NEW}-pir/cases/ran").read_text() == "xxx"
