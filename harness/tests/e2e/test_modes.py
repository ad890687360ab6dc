import json
import subprocess

from project import CACHE, CHECKOUT, NEW, OLD, OLD_HAS_SOT, environment, paddle_python
from shared_run import SharedRun

BOTH = ("--paddle", f"{OLD},{NEW}")
# What a shell may bring along: flags of another mode, and another Paddle's environment, activated.
HOSTILE = {
    "FLAGS_enable_pir_with_pt_in_dy2st": "0",
    "FLAGS_enable_pir_api": "1",
    "PATH": f"{CACHE}/paddle-{OLD}/bin:{environment()['PATH']}",
}

every_column = SharedRun(*BOTH, "--mode", "legacy,pt,pir", "-v", env=HOSTILE)


@every_column.part(status=0)
def leaky(project):
    project.write("cases/test_modes.py", (CHECKOUT / "cases/pir/test_modes.py").read_bytes())
    project.write(
        "cases/test_leaks.py",
        """
        import os, unittest, irmatrix, paddle, test_modes

        def switch():
            paddle.enable_static()
            if irmatrix.mode() == "pir":
                with paddle.pir_utils.IrGuard(): pass
                if hasattr(paddle.pir_utils, "OldIrGuard"):
                    paddle.pir_utils.OldIrGuard().__enter__()
            else:
                paddle.pir_utils.IrGuard().__enter__()
            os.environ["FLAGS_enable_pir_api"] = "other"

        FLOAT = paddle.float32
        switch()

        class T(unittest.TestCase):
            check = test_modes.Modes.assert_in_own_mode
            setUpClass = staticmethod(switch)
            def test_a_after_import_and_fixture(self): self.check()
            def test_b_leaks(self): switch()
            def test_c_after_leak(self):
                self.check()
                self.assertIs(paddle.float32, FLOAT)
                self.assertIn(os.environ["FLAGS_enable_pir_api"], "01")
                self.assertFalse(paddle.in_dynamic_mode())
        """,
    )
    project.write("rules/a.rules", "env * FLAGS_enable_pir_api=0 FLAGS_enable_pir_in_executor=0")


def test_no_case_starts_outside_its_column(leaky):
    assert [cell["verdict"] for cell in leaky.cells()] == ["pass"] * 36
    left = {(c["case"], c["paddle"], c["mode"]) for c in leaky.cells() if c.get("left_mode")}
    guard = "Modes.test_2_ir_guard_builds_pir_in_any_mode"
    leaks = {("T.test_b_leaks", v, mode) for v in (OLD, NEW) for mode in ("legacy", "pt", "pir")}
    assert left == leaks | {(guard, OLD, "pt"), (guard, NEW, "pt"), (guard, OLD, "pir")}
    assert "left its mode" in leaky.outcome.out


def test_default_exports_and_restores_nothing_and_rules_define_modes(project):
    project.cases(
        "cases/test_a.py",
        a="assert os.environ.get('FLAGS_enable_pir_api') == os.environ.get('WANTED')",
        b="paddle.set_flags({'FLAGS_enable_pir_api': irmatrix.mode() == 'mine'})",
        c="assert not paddle.get_flags('FLAGS_enable_pir_api')['FLAGS_enable_pir_api']",
    )
    project.write(
        "rules/a.rules", "mode mine FLAGS_enable_pir_api=0 WANTED=0\nenv * WANTED=1 if mode=mine"
    )
    project.run("--mode", "default,mine", env={"FLAGS_enable_pir_api": "0"}, status=0)
    assert {c["mode"] for c in project.cells() if c.get("left_mode")} == {"default", "mine"}


@every_column.part(status=0)
def converted(project):
    project.write(
        "cases/test_kinds.py",
        """
        import os, unittest, irmatrix, paddle

        @paddle.jit.to_static
        def double(x):
            return x * 2

        class T(unittest.TestCase):
            @irmatrix.to_static("ast", "sot", "sot_mgs10")
            def test_kind(self):
                self.assertEqual(double(paddle.ones([1])).item(), 2)
                print("KIND", type(double).__name__, os.environ.get("MIN_GRAPH_SIZE"))

            def test_plain(self):
                self.assertNotIn("ENABLE_FALL_BACK", os.environ)
        """,
    )
    project.write("rules/kinds.rules", "modes test_kinds legacy pir")


def test_to_static_columns_really_use_their_kind(converted):
    kinds = {
        "ast": b"KIND ASTStaticFunction None",
        "sot": b"KIND SymbolicStaticFunction 0",
        "sot_mgs10": b"KIND SymbolicStaticFunction 10",
    }
    assert len(converted.cells()) == 16
    for cell in converted.cells():
        if (cell["paddle"], cell["mode"]) == (NEW, "legacy") and "sot" in str(cell["to_static"]):
            assert cell["verdict"] == "unsupported"
            assert "SOT is only supported when running in PIR mode" in cell["message"]
        elif cell["paddle"] == OLD and "sot" in str(cell["to_static"]) and not OLD_HAS_SOT:
            assert cell["verdict"] == "unsupported"
            assert "converts with AST, not SOT, on this Python" in cell["message"]
        else:
            assert cell["verdict"] == "pass"
            assert cell["to_static"] is None or kinds[cell["to_static"]] in converted.log(cell)


def test_a_run_whose_cells_are_all_unsupported_ran_no_case(converted, project):
    converted.copy_to(project)
    project.run("cases/test_kinds.py", "--mode", "legacy", "--to-static", "sot", status=5)
    assert project.verdicts() == {"T.test_kind": "unsupported"}


def test_variables_that_share_a_fork_server_are_not_read_by_the_import():
    source = (CHECKOUT / "harness/plan/process_spec.c").read_text()
    late = set(source.split("read_late[] = {")[1].split("}")[0].split('"')[1::2])
    spy = """if True:
        import json, os
        read, get = set(), os._Environ.__getitem__
        os._Environ.__getitem__ = lambda self, name: read.add(str(name)) or get(self, name)
        import paddle
        print(json.dumps(list(read)))"""
    for version in (OLD, NEW):
        output = subprocess.check_output([paddle_python(version), "-c", spy], env=environment())
        read = set(json.loads(output.splitlines()[-1]))
        assert "HOME" in read and "MIN_GRAPH_SIZE" in late
        assert not read & late


def test_a_paddle_that_is_not_in_the_columns_ir_runs_no_case(project):
    project.write("lib/switch.py", "import paddle\npaddle.set_flags({'FLAGS_enable_pir_api': 0})")
    project.cases("cases/test_a.py", a="pass")
    project.write("rules/a.rules", "path * lib\npreload * switch")
    project.run(status=0)
    assert project.verdicts("mode") == {"legacy": "pass", "pir": "unsupported"}
    assert "does not honour FLAGS_enable_pir_api=1" in project.cell(mode="pir")["message"]


def test_a_flag_that_paddle_lacks_is_not_taken_for_false(project):
    project.write(
        "lib/forget.py",
        """
        from irmatrix import _modes
        real = _modes._get_flags
        _modes._get_flags = lambda name: real(name.replace("in_executor", "nowhere"))
        """,
    )
    project.cases("cases/test_a.py", a="pass")
    project.write("rules/a.rules", "path * lib\npreload * forget\nmode mine FLAGS_enable_pri=0")
    told = project.run("--mode", "legacy,mine", status=0).err
    assert project.verdicts("mode") == {"legacy": "unsupported", "mine": "pass"}
    assert "has no FLAGS_enable_pir_in_executor" in project.cell(mode="legacy")["message"]
    assert "FLAGS_enable_pri, which is no flag of Paddle" in told


def test_a_broken_to_static_is_red_not_unsupported(project):
    project.write(
        "lib/regress.py",
        """
        import paddle
        def broken(*args, **kwargs): raise RuntimeError("Tensor holds no memory")
        paddle.jit.to_static = broken
        """,
    )
    project.write("cases/test_a.py", "import irmatrix\n@irmatrix.to_static()\ndef test_a(): pass")
    project.write("rules/a.rules", "path * lib\npreload * regress")
    project.run("--mode", "pir", status=1)
    found = {(cell["verdict"], cell["message"].splitlines()[0]) for cell in project.cells()}
    assert found == {("error", "RuntimeError: Tensor holds no memory")}


def test_a_preload_that_fails_under_one_paddle_is_red_only_there(project):
    project.write("lib/mine.py", "import paddle\nif paddle.__version__ > '3': import paddle.gone")
    project.cases("cases/test_a.py", a="assert 'mine' in sys.modules")
    project.write("rules/a.rules", "path * lib\npreload * mine")
    project.run(*BOTH, "--mode", "legacy", status=1)
    assert project.verdicts("paddle") == {OLD: "pass", NEW: "error"}
    assert "paddle.gone" in project.cell(paddle=NEW)["message"]


def test_mode_default_takes_all_of_a_suffixed_file(project):
    project.write("rules/matrix.rules", "suffixed test_generated\n")
    project.cases("cases/test_generated.py", a__ast_legacy_ir="pass", a__sot_pir="self.fail()")

    ran = project.run("--mode", "default", status=1)
    assert project.verdicts("mode", "to_static") == {
        ("legacy", "ast"): "pass",
        ("pir", "sot"): "fail",
    }
    assert "warning" not in ran.err

    project.run("--mode", "legacy", status=0)
    assert project.verdicts("mode") == {"legacy": "pass"}


@every_column.part(status=0)
def child(project):
    project.write(
        "cases/test_child.py",
        """
        import subprocess, paddle
        def test_version():
            code = "import importlib.metadata as m; print(m.version('paddlepaddle'))"
            found = subprocess.check_output(["python", "-c", code], text=True)
            assert found.strip() == paddle.__version__
        """,
    )
    project.write("rules/child.rules", "modes test_child pir")


def test_python_on_the_path_has_the_paddle_of_the_column(child):
    assert child.verdicts("paddle") == {OLD: "pass", NEW: "pass"}
