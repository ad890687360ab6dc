import re
import subprocess

from project import NEW, environment, paddle_python


def test_unittest_s_own_loader(project):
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
    project.run(status=1)
    in_pir = {c["case"] or c["file"]: c["verdict"] for c in project.cells() if c["mode"] == "pir"}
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
    assert project.cell(case="In_legacy.test_a")["mode"] == "legacy"
    assert project.cell(file="cases/test_syntax.py", mode="pir")["line"] == 2
    project.run("cases/test_generated.py::Base.test_a#2", "--mode", "pir", status=1)
    assert project.verdicts() == {"Base.test_a#2": "fail"}


def test_isolation_units_and_cases_that_vanish(project):
    source = "import os, unittest\n" + "".join(
        f"class {name}(unittest.TestCase):\n"
        "    def test_1(self): print(os.getpid(), os.environ['TMPDIR'])\n"
        "    test_2 = test_1\n"
        for name in "AB"
    )
    project.write("cases/test_a.py", source)
    for unit, processes in (("file", 1), ("class", 2), ("case", 4)):
        project.run("--isolate", unit, "--mode", "pir", status=0)
        said = [project.log(cell).split() for cell in project.cells()]
        assert [len(set(column)) for column in zip(*said)] == [processes] * 2
    project.write("cases/test_a.py", source + "setattr(B, f'test_{os.getpid()}', B.test_1)")
    project.run("--isolate", "case", "--mode", "pir", status=1)
    assert "same in every process" in project.cell(verdict="error")["message"]


def test_unseeded_draws_differ_between_files(project):
    for name in "ab":
        draw = "print(numpy.random.rand(), random.random(), paddle.rand([1]).item())"
        project.cases(f"cases/test_{name}.py", "import numpy, random", a=draw)
    project.run("--mode", "pir", "-j1", status=0)
    first, second = (project.log(cell).split() for cell in project.cells())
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


def test_a_pytest_project_gets_pytest_s_verdicts(project):
    project.write(
        "cases/conftest.py",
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
    project.write("cases/sub/test_a.py", PYTEST_FILE)
    project.run(status=1)
    words = {"PASSED": "pass", "FAILED": "fail", "SKIPPED": "skip"}
    for mode, flag in (("legacy", "0"), ("pir", "1")):
        command = [paddle_python(NEW), "-m", "pytest", "-v", "cases"]
        env = environment(FLAGS_enable_pir_api=flag)
        said = subprocess.run(command, cwd=project.root, env=env, capture_output=True, text=True)
        lines = re.findall(r"^cases/sub/test_a.py::(\S+) ([A-Z]+)", said.stdout, re.MULTILINE)
        wanted = {name.replace("::", "."): words.get(word, word.lower()) for name, word in lines}
        assert len(wanted) == 12
        wanted["test_strict"] = "xpass"  # pytest calls it FAILED; both are red
        assert {c["case"]: c["verdict"] for c in project.cells() if c["mode"] == mode} == wanted
    failure = project.cell(case="test_numbers[1]", mode="pir")
    assert failure["message"].startswith("AssertionError: assert 1 == 2") and failure["line"] == 4


def test_pytest_is_detected_and_supervised(project):
    project.write("cases/test_functions.py", "def test_fails(): assert 0")
    project.write("cases/test_class.py", "class TestPlain:\n    def test_method(self): assert 0")
    project.cases("cases/test_mixed.py", "def test_beside(): assert 0", a="pass")
    project.cases("cases/test_ruled.py", "def test_unused_helper(): assert 0", b="pass")
    project.write("cases/test_none.py", "import pytest")
    project.write("cases/test_import.py", "import pytest, nothing_of_this_name")
    project.write("cases/test_skip.py", "import pytest\npytest.importorskip('nothing_at_all')")
    project.write("cases/bad/conftest.py", "raise RuntimeError('MARK')")
    project.write("cases/bad/test_conftest.py", "def test_a(): pass")
    project.write(
        "cases/test_deaths.py",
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
    project.write("pytest.ini", "[pytest]\naddopts = -x -v")
    project.write("rules/a.rules", "loader test_ruled unittest\ntimeout *::test_hangs 1")
    project.run("--mode", "pir", status=1)
    assert {c["case"] or c["file"]: c["verdict"] for c in project.cells()} == {
        "test_fails": "fail",
        "TestPlain.test_method": "fail",
        "test_beside": "fail",
        "T.test_a": "pass",
        "T.test_b": "pass",
        "cases/test_none.py": "error",
        "cases/test_import.py": "error",
        "cases/test_skip.py": "skip",
        "cases/bad/test_conftest.py": "error",
        "test_in_mode": "pass",
        "test_leaves": "crash",
        "test_hangs": "timeout",
        "test_quits": "error",
        "test_after": "pass",
        "test_decorated": "disabled",
    }
    assert b"MARK" in project.log(project.cell(file="cases/bad/test_conftest.py"))
    assert project.cell(file="cases/test_import.py")["message"].startswith("ModuleNotFoundError")


def test_a_file_that_needs_pytest_is_red_without_it(project):
    project.write("cases/hide_pytest.py", "import sys\nsys.modules['pytest'] = None")
    project.write("cases/test_a.py", "def test_never_run(): pass")
    project.write("rules/a.rules", "preload * hide_pytest")
    project.run("--mode", "pir", status=1)
    assert "only pytest would run test_never_run" in project.cell(case="")["message"]


def test_the_first_line_of_a_message_is_its_cause(project):
    header = """
        import numpy as np
        class Mute(Exception):
            def __str__(self): raise TypeError
        def mismatch(x): return paddle.concat([x, paddle.ones([3, 5])])
    """
    project.cases(
        "cases/test_a.py",
        header,
        mute="raise Mute",
        numpy="np.testing.assert_allclose(1, 2)",
        converted="paddle.jit.to_static(mismatch, full_graph=True)(paddle.ones([2, 2]))",
    )
    project.run("--mode", "pir", status=1)
    causes = {cell["case"]: cell["message"].splitlines()[0] for cell in project.cells()}
    assert causes["T.test_mute"] == "Mute: (a message that cannot be printed)"
    assert causes["T.test_numpy"].startswith("AssertionError: Not equal to tolerance")
    assert "dimension" in causes["T.test_converted"]


def test_cases_that_never_start_leave_the_others_their_own_verdicts(project):
    skipping = "    @classmethod\n    def setUpClass(cls): raise unittest.SkipTest('no GPU')\n"
    for size in (20, 50, 200):  # which objects share an address depends on the allocator
        methods = "".join(f"    def test_{i}(self): pass\n" for i in range(size))
        header = "".join(
            f"class {name}(unittest.TestCase):\n{skipping}{methods}" for name in "ABCD"
        )
        project.cases(f"cases/test_{size}.py", header, a="open('ran', 'a').write('x')", b="1 / 0")
    project.run("--mode", "pir", status=1)
    for cell in project.cells():
        assert cell["verdict"] == {"T.test_a": "pass", "T.test_b": "error"}.get(
            cell["case"], "skip"
        )
    assert (project.root / "cases/ran").read_text() == "xxx"
