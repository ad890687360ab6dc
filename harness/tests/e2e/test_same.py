from project import NEW, OLD
from shared_run import SharedRun

HEADER = """
    import numpy as np
    PIR = irmatrix.mode() == "pir"
    same = irmatrix.same
"""

both_irs = SharedRun()


AGREE = {
    "close": "same('x', paddle.to_tensor([1.0, 2.0 + PIR * 1e-6, np.nan, np.inf]))",
    "nested": "same('x', {'a': [np.arange(3), 'text', None], 'b': (1.5, 2j), 3: np.ones(0)})",
    "tolerant": "same('x', 100 + PIR, rtol=0.02); same('y', 0.1 * PIR, atol=0.2)",
    "one_column": "PIR or self.skipTest(''); same('x', 1)",
}
DIFFER = {
    "planted": (
        "same('loss', np.array([[1, 2], [3 + PIR / 4, 4 + PIR / 8]]))",
        "difference 0.25, at element 2",
    ),
    "deep": ("same('x', {'a': [[0], [1j * PIR]]})", "x['a'][1] differs"),
    "whole": ("same('x', np.array([2**62 + PIR]))", "4611686018427387905 in 3.3.1 pir"),
    "nan": ("same('x', np.nan if PIR else 1.0)", "difference inf"),
    "shape": ("same('x', np.ones([1] * (1 + PIR)))", "shape is [1] in 3.3.1 legacy, [1, 1]"),
    "dtype": ("same('x', np.ones(1, 'f8' if PIR else 'f4'))", "dtype is float32"),
    "keys": ("same('x', {PIR: 1})", "the keys [False]"),
    "repeated": ("same('x', 0); same('x', PIR)", "difference 1"),
    "only_pir": ("PIR and same('x', 1)", "in 3.3.1 pir but not in 3.3.1 legacy"),
    "only_legacy": ("PIR or same('x', 1)", "in 3.3.1 legacy but not in 3.3.1 pir"),
}


@both_irs.part(status=1)
def planted(project):
    bodies = {name: body for name, (body, _) in DIFFER.items()}
    more = {"known": "same('x', PIR)", "opaque": "same('x', object())"}
    project.cases("cases/test_a.py", HEADER, **AGREE, **bodies, **more)
    project.write("rules/a.rules", "xfail *::*known if mode=pir")


def test_same_goes_red_on_a_planted_difference(planted):
    red = {cell["case"]: cell for cell in planted.cells() if cell["verdict"] == "fail"}
    assert set(red) == {f"T.test_{name}" for name in DIFFER}
    for name, (_, told) in DIFFER.items():
        assert told in red[f"T.test_{name}"]["message"]
    assert "loss differs between 3.3.1 legacy and 3.3.1 pir" in planted.outcome.out
    assert planted.cell(case="T.test_known", mode="pir")["verdict"] == "xfail"
    assert "cannot compare" in planted.cell(case="T.test_opaque", mode="pir")["message"]


def test_a_mismatch_is_rerun_in_both_its_columns(planted, project):
    planted.copy_to(project)
    lines = planted.outcome.out.splitlines()
    command = next(line for line in lines if line.endswith("::T.test_planted") and " run " in line)
    assert project.shell(command).returncode == 1
    project.run("--failed", status=1)
    assert project.verdicts("mode") == {"legacy": "pass", "pir": "fail"}


def test_run_in_another_column(project):
    header = """
        def where(extra=0):
            print("from the other side")
            return paddle.__version__, paddle.framework.use_pir_api(), os.getpid(), extra
        def raises(): raise KeyError("far away")
        def dies(): os.abort()
        def hangs(): time.sleep(100)
        run_in = irmatrix.run_in
    """
    project.cases(
        "cases/test_a.py",
        header,
        mode=f"assert run_in(where, mode='legacy')[:2] == ('{NEW}', False)",
        version=f"assert run_in(where, 7, paddle='{OLD}')[::3] == ('{OLD}', 7)",
        fresh="assert len({os.getpid(), run_in(where)[2], run_in(where)[2]}) == 3",
        raises="self.assertRaisesRegex(KeyError, 'far away', run_in, raises)",
        absent="run_in(where, paddle='2.5.0')",
        typo="run_in(where, mode='pri')",
        local="run_in(lambda: 1)",
        dies="run_in(dies)",
        hangs="run_in(hangs)",
    )
    project.write("rules/a.rules", "timeout *::*hangs 2\ndisable test_a if paddle<3\nserial *")
    project.run("--mode", "pir", "--paddle", f"{OLD},{NEW}", "-j1", status=1)
    cells = {
        cell["case"].removeprefix("T.test_"): cell
        for cell in project.cells()
        if cell["paddle"] == NEW
    }
    assert {name: cell["verdict"] for name, cell in cells.items()} == {
        **dict.fromkeys(["mode", "version", "fresh", "raises"], "pass"),
        **dict.fromkeys(["typo", "local", "dies"], "error"),
        "absent": "skip",
        "hangs": "timeout",
    }
    assert "SIGABRT" in cells["dies"]["message"] and "in dies" in cells["dies"]["message"]
    assert b"from the other side" in project.log(cells["mode"])
    assert project.survivors() == []


@both_irs.part(status=1)
def refusals(project):
    header = """
        import numpy as np
        LOOP = []
        LOOP.append(LOOP)
        class Own(Exception): pass
        def raises_its_own(): raise Own("far away")
        def compares(): irmatrix.same("x", 1)
        try: irmatrix.same("x", 1)
        except RuntimeError as error: AT_IMPORT = str(error)
    """
    refuses = "self.assertRaisesRegex"
    project.cases(
        "cases/test_refusals.py",
        header,
        loop=f"{refuses}(ValueError, '64 deep', irmatrix.same, 'x', LOOP)",
        tolerance=f"{refuses}(ValueError, 'not negative', irmatrix.same, 'x', 1, rtol=-1)",
        outside="assert 'only inside a case' in AT_IMPORT",
        own_error=f"{refuses}(RuntimeError, 'Own: far away', irmatrix.run_in, raises_its_own)",
        nested=f"{refuses}(RuntimeError, 'not inside', irmatrix.run_in, compares)",
        absent=f"{refuses}(unittest.SkipTest, '2.5.0', irmatrix.run_in, compares, paddle='2.5.0')",
        words="irmatrix.same('x', np.array([irmatrix.mode()]))",
    )


def test_same_and_run_in_refuse_what_they_cannot_do(refusals):
    (red,) = [cell for cell in refusals.cells() if cell["verdict"] != "pass"]
    assert "it is ['legacy'] in 3.3.1 legacy, ['pir'] in 3.3.1 pir" in red["message"]


@both_irs.part(status=1)
def tolerances(project):
    project.cases(
        "cases/test_tolerances.py",
        HEADER,
        relative_within="same('x', 1000 + PIR * 0.0099)",
        relative_beyond="same('x', 1000 + PIR * 0.0101)",
        absolute_within="same('x', PIR * 0.99e-8)",
        absolute_beyond="same('x', PIR * 1.01e-8)",
        given_within="same('x', 1 + PIR * 0.029, rtol=0.01, atol=0.02)",
        given_beyond="same('x', 1 + PIR * 0.031, rtol=0.01, atol=0.02)",
        integer_beyond="same('x', 10**9 + PIR)",
    )


def test_the_default_tolerances_are_the_documented_ones(tolerances):
    for (case, mode), verdict in tolerances.verdicts("case", "mode").items():
        assert verdict == ("fail" if "beyond" in case and mode == "pir" else "pass"), case


@both_irs.part(status=1)
def narrow_floats(project):
    project.cases(
        "cases/test_narrow_floats.py",
        HEADER
        + "    def of(a, b, dtype): return paddle.to_tensor([a if PIR else b]).astype(dtype)",
        bfloat16_far="same('x', of(1.0, 4.0, 'bfloat16'), rtol=0.02)",
        bfloat16_near="same('x', of(1.0, 1.01, 'bfloat16'), rtol=0.02)",
        bits_far="same('x', of(1.0, 4.0, 'bfloat16').numpy(), rtol=0.02)",
        float8_far="same('x', of(256.0, 448.0, 'float8_e4m3fn'), rtol=0.2)",
        float8_near="same('x', of(0.0, -0.0, 'float8_e5m2'))",
    )


def test_narrow_floats_are_compared_as_numbers(narrow_floats):
    for (case, mode), verdict in narrow_floats.verdicts("case", "mode").items():
        assert verdict == ("fail" if "far" in case and mode == "pir" else "pass"), case
    assert (
        "4 in 3.3.1 legacy, 1 in"
        in narrow_floats.cell(case="T.test_bfloat16_far", mode="pir")["message"]
    )


def test_a_mismatch_in_any_round_stands(project):
    header = """
        def count():
            with open("../../rounds." + irmatrix.mode(), "a") as rounds:
                rounds.write("x")
                return rounds.tell()
    """
    project.cases(
        "cases/test_a.py", header, a="irmatrix.same('x', count() == 1 and irmatrix.mode())"
    )
    project.run("--repeat", 3, "-j1", status=1)
    attempts = project.cell(mode="pir")["attempts"]
    assert [attempt["verdict"] for attempt in attempts] == ["fail", "pass", "pass"]


@both_irs.part(status=1)
def late_death(project):
    header = "def returns(): __import__('atexit').register(os._exit, 3); return 1"
    project.cases("cases/test_late_death.py", header, a="irmatrix.run_in(returns)")


def test_run_in_fails_if_its_process_dies_after_returning(late_death):
    assert "status 3" in late_death.cell(mode="pir")["message"]


@both_irs.part(status=1)
def mismatch(project):
    project.cases("cases/test_mismatch.py", a="irmatrix.same('x', irmatrix.mode())", b="pass")


def test_both_sides_of_a_mismatch_are_marked(mismatch):
    marked = {(cell["case"], cell["verdict"]) for cell in mismatch.cells() if cell.get("differs")}
    assert marked == {("T.test_a", "pass"), ("T.test_a", "fail")}
