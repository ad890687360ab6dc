import shutil

from project import CHECKOUT

STRESS = CHECKOUT / "harness/tests/stress"


def answer(project, *arguments):
    shown = project.irmatrix("why", *arguments, "--runs", "6", status=0).out
    return "\n".join(line for line in shown.splitlines() if line.startswith("Answer: "))


def test_names_the_polluter(project):
    shutil.copy(STRESS / "test_paddle_mode_leak.py", project.root)
    project.write("rules/a.rules", "modes * pir")
    cell = "test_paddle_mode_leak.py::PaddleModeLeak.test_b_expects_dynamic"
    assert "polluted by PaddleModeLeak.test_a_goes_static:" in answer(project, cell)


def test_names_two_polluters_among_many(project):
    bodies = {f"n{i:02}": f"seen.add({i})" for i in range(20)}
    project.cases("test_a.py", "seen = set()", **bodies, victim="assert not {3, 14} <= seen")
    project.write("rules/a.rules", "modes * pir")
    assert "polluted by T.test_n03 and T.test_n14:" in answer(project, "test_a.py::T.test_victim")


def test_names_the_case_that_a_class_needs(project):
    shutil.copy(STRESS / "test_class_fixtures.py", project.root)
    project.write("rules/a.rules", "modes * pir")
    row = "test_class_fixtures.py::ETeardownNeedsBoth"
    project.run(row, "--isolate", "case", status=1)
    assert project.verdicts()["ETeardownNeedsBoth"] == "error"
    assert "needs ETeardownNeedsBoth.test_forward:" in answer(project, row)
    assert "needs ETeardownNeedsBoth.test_backward:" in answer(project, row + ".test_forward")


def test_columns_flakes_and_nothing_wrong(project):
    project.program(
        "test_a",
        column='assert_string_equal(getenv("IRMATRIX_MODE"), "legacy");',
        flaky='FILE *f = fopen("../n", "a"); fputc(0, f); fflush(f); assert_true(ftell(f) % 3);',
        fine="",
    )
    project.write("test_b.py", "1 / 0")
    told = answer(project, "test_a::T.test_column", "--mode", "pir")
    assert told == "Answer: fails only in pir; it is green in legacy"
    project.write("rules/a.rules", "modes * pir")
    assert "flaky: red in 2 of 6 runs (33%)" in answer(project, "test_a::T.test_flaky")
    assert "not red now" in answer(project, "test_a::T.test_fine")
    assert "fails every time" in answer(project, "test_b.py")
    assert (
        "did you mean 'T.test_fine'" in project.irmatrix("why", "test_a::T.test_fin", status=2).err
    )
    assert not project.reports.exists()
