"""Variables that a project sets before it imports Paddle."""

from project import NEW, OLD

NAN = "paddle.log(paddle.to_tensor([-1.0]))"
SETS = "import os\nos.environ['FLAGS_check_nan_inf'] = '1'\n"


def test_they_take_effect_wherever_they_are_set(project):
    case = f"def test_a(): {NAN}"
    project.write("cases/test_file.py", f"{SETS}import paddle\n{case}")
    project.write("cases/setup_flags.py", "import os\nos.putenv('FLAGS_check_nan_inf', '1')")
    project.write("cases/test_helper.py", f"import setup_flags, paddle.nn\n{case}")
    project.write("cases/sub/conftest.py", SETS)
    project.write("cases/sub/test_lazy.py", f"def test_a():\n    import paddle\n    {NAN}")
    project.write("cases/script.py", f"{SETS}import paddle\n{NAN}")
    project.write("cases/test_too_late.py", f"import paddle\n{SETS}{case}")
    project.write("cases/test_forked.py", f"{SETS}import paddle\n{case}")
    project.write(
        "rules/a.rules",
        """
        start   test_forked fork
        script  cases/script.py
        disable test_helper     if paddle<3  # each costs an import, and test_file covers Paddle 2
        disable test_lazy       if paddle<3
        disable cases/script.py if paddle<3
        """,
    )
    project.run("--mode", "legacy", "--paddle", f"{OLD},{NEW}", status=1)
    cells = [cell for cell in project.cells() if cell["verdict"] != "disabled"]
    assert len(cells) == 9
    for cell in cells:
        has_effect = cell["file"] not in ("cases/test_too_late.py", "cases/test_forked.py")
        assert cell["verdict"] == ("fail" if has_effect else "pass"), cell
        assert not has_effect or "nan" in cell["message"].lower()


def test_a_fresh_interpreter_keeps_its_mode_and_rules(project):
    project.write(
        "cases/test_a.py",
        """
        import os, sys
        assert "numpy" not in sys.modules
        import irmatrix, paddle

        def test_a():
            assert paddle.framework.use_pir_api() == (irmatrix.mode() == "pir")
            assert not paddle.in_dynamic_mode() and os.environ["MINE"] == "1"

        def test_b(): os.abort()
        def test_c(): pass
        """,
    )
    project.write("rules/a.rules", "start * fresh\nstatic *\nenv * MINE=1\nloader * pytest")
    project.run(status=1)
    assert [cell["verdict"] for cell in project.cells() if cell["case"] != "test_b"] == ["pass"] * 4


def test_a_file_that_forces_an_ir_runs_only_in_that_one(project):
    forces = "import os\nos.environ['FLAGS_enable_pir_api'] = 'False'\nimport paddle\n"
    project.write(
        "cases/test_a.py", forces + "def test_a(): assert not paddle.framework.use_pir_api()"
    )
    project.cases("cases/test_b.py", b="pass")
    project.run("--mode", "legacy,pir,default", "-j1", status=0)
    verdicts = project.verdicts("case", "mode")
    assert verdicts.pop(("test_a", "pir")) == "unsupported"
    assert list(verdicts.values()) == ["pass"] * 5
    assert "FLAGS_enable_pir_api=False" in project.cell(verdict="unsupported")["message"]
