import os
import subprocess

from project import CHECKOUT, NEW, environment, paddle_python

DECORATED = """
    import os, unittest, irmatrix, paddle

    class T(unittest.TestCase):
        @irmatrix.pir_only
        def test_pir(self): self.assertEqual(irmatrix.mode(), "pir")

        @irmatrix.legacy_only
        def test_legacy(self): self.assertEqual(irmatrix.mode(), "legacy")

        @irmatrix.modes("legacy", "pt", "default")
        def test_some(self): pass

        @irmatrix.to_static("ast")
        @irmatrix.disable(mode="pt", to_static="ast", reason="not in pt")
        def test_disabled(self): pass

        @irmatrix.xfail(mode=["pt", "pir"], reason="known")
        def test_xfail(self): self.assertEqual(irmatrix.mode(), "legacy")

        @irmatrix.disable(paddle="<3.0")
        @irmatrix.disable(platform="windows")
        def test_elsewhere(self): pass

    @irmatrix.modes("pt", "pir")
    class Narrow(unittest.TestCase):
        @irmatrix.modes("legacy", "pt")
        def test_both(self): pass

    class Heir(Narrow):
        pass
"""


def test_each_decorator_gives_exactly_its_cells(project):
    project.write("cases/test_a.py", DECORATED)
    project.run("--mode", "legacy,pt,pir", status=0)
    table = {
        ("T.test_pir", None): "disabled disabled pass",
        ("T.test_legacy", None): "pass disabled disabled",
        ("T.test_some", None): "pass pass disabled",
        ("T.test_disabled", "ast"): "pass disabled pass",
        ("T.test_xfail", None): "pass xfail xfail",
        ("T.test_elsewhere", None): "pass pass pass",
        ("Narrow.test_both", None): "disabled pass disabled",
        ("Heir.test_both", None): "disabled pass disabled",
    }
    assert project.verdicts("case", "to_static", "mode") == {
        (*row, mode): verdict
        for row, verdicts in table.items()
        for mode, verdict in zip(("legacy", "pt", "pir"), verdicts.split())
    }
    disabled = project.cell(case="T.test_disabled", mode="pt")
    assert disabled["message"] == "not in pt (cases/test_a.py:14)"
    assert project.cell(case="T.test_pir", mode="pt")["rule"] == "cases/test_a.py:4"


def test_decorated_files_run_under_plain_unittest(project):
    more = """
    def far(): pass

    class Helpers(unittest.TestCase):
        def test_same_compares_nothing(self): irmatrix.same("x", paddle.ones([2]))
        def test_run_in_skips(self): irmatrix.run_in(far)
    """
    project.write("test_a.py", DECORATED + more)
    done = subprocess.run(
        [paddle_python(NEW), "-m", "unittest", "test_a"],
        cwd=project.root,
        env=environment(PYTHONPATH=f"{CHECKOUT}/harness/driver:{os.environ.get('PYTHONPATH', '')}"),
        capture_output=True,
        text=True,
    )
    assert "Ran 10 tests" in done.stderr
    assert "OK (skipped=5, expected failures=1)" in done.stderr


def test_faulty_and_outgrown_decorators_are_red(project):
    project.write(
        "cases/test_a.py",
        """
        import os, unittest, irmatrix

        class T(unittest.TestCase):
            @irmatrix.modes("pri")
            def test_typo(self): pass

            @irmatrix.to_static("ast")
            @irmatrix.to_static("sot")
            def test_nothing_left(self): pass

            @irmatrix.xfail()
            def test_mended(self): pass

            @irmatrix.xfail()
            def test_crash_is_not_excused(self): os._exit(1)

            @irmatrix.xfail(verdict="crash")
            def test_crash_is_named(self): os._exit(1)
        """,
    )
    project.write("cases/test_b.py", "import irmatrix\n@irmatrix.modes\ndef test_bare(): pass")
    project.run("--mode", "pir", status=1)
    assert project.verdicts() == {
        "T.test_typo": "error",
        "T.test_nothing_left": "error",
        "T.test_mended": "xpass",
        "T.test_crash_is_not_excused": "crash",
        "T.test_crash_is_named": "xfail",
        "": "error",
    }
    assert project.cell(case="T.test_typo")["message"].startswith(
        "cases/test_a.py:4: unknown mode 'pri'; did you mean 'pir'?"
    )
