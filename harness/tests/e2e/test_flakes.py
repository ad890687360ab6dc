import subprocess

from shared_run import SharedRun

COUNT = """
    def count(name):
        with open(name + ".count", "a") as marks:
            marks.write("x")
            return marks.tell()
"""
COUNT_IN_C = """
    static long count(void) {
        FILE *marks = fopen("count", "a");
        fputc('x', marks);
        fflush(marks);
        return ftell(marks);
    }
"""

retried = SharedRun("--mode", "pir", "--retries", 2)
retried_to_green = SharedRun("--mode", "pir", "--retries", 1, "--fail-fast")


def runs(project, name):
    return len((project.root / f"cases/{name}.count").read_text())


def attempts(cell):
    return [attempt["verdict"] for attempt in cell["attempts"]]


@retried.part(status=1)
def each_kind(project):
    project.cases(
        "cases/test_a.py",
        COUNT,
        steady="count('steady')",
        flaky="n = count('flaky'); print('try', n); assert n == 3",
        crashy="count('crashy') == 1 and os.abort()",
        broken="assert 0",
        evasive="self.skipTest('') if count('evasive') > 1 else self.fail()",
    )
    project.cases("cases/test_import.py", COUNT + "    assert count('import') > 1", z="pass")


def test_retries_take_only_what_failed_and_keep_every_attempt(each_kind):
    assert each_kind.verdicts() == {
        "T.test_steady": "pass",
        "T.test_flaky": "flaky",
        "T.test_crashy": "flaky",
        "T.test_broken": "fail",
        "T.test_evasive": "fail",
        "": "flaky",
        "T.test_z": "pass",
    }
    assert runs(each_kind, "steady") == 1
    flaky = each_kind.cell(case="T.test_flaky")
    assert attempts(flaky) == ["fail", "fail", "pass"]
    assert [each_kind.log(each) for each in flaky["attempts"]] == [
        b"try 1\n",
        b"try 2\n",
        b"try 3\n",
    ]
    assert attempts(each_kind.cell(case="T.test_broken")) == ["fail"] * 3


def test_a_flaky_cell_is_red_only_when_asked(project):
    project.program("cases/test_a", COUNT_IN_C, flaky="assert_int_equal(count() % 2, 0);")
    for more, status in (((), 0), (("--fail-on-flaky",), 1)):
        project.run("--mode", "pir", "--retries", "1", *more, status=status)
        assert project.verdicts() == {"T.test_flaky": "flaky"}


@retried_to_green.part(status=0)
def needy_teardown(project):
    project.cases(
        "cases/test_teardown.py",
        COUNT + "    seen = []",
        a="seen.append(1)",
        b="assert count('b') > 1",
    )
    with open(project.root / "cases/test_teardown.py", "a") as source:
        source.write("    @classmethod\n    def tearDownClass(cls): assert seen\n")


def test_a_retry_is_not_failed_by_a_teardown_that_needs_the_whole_class(needy_teardown):
    assert needy_teardown.verdicts() == {"T.test_a": "pass", "T.test_b": "flaky"}


def test_mass_failure_is_not_retried(project):
    project.program("cases/test_a", **{f"n{i}": "fail();" for i in range(60)})
    assert "not retried" in project.run("--mode", "pir", "--retries", "1", status=1).err
    assert sum("attempts" in cell for cell in project.cells()) == 50


def test_repeat_keeps_the_worst(project):
    project.program("cases/test_a", COUNT_IN_C, a="", b="assert_int_not_equal(count(), 2);")
    project.run("--mode", "pir", "--repeat", "3", "-j1", status=1)
    assert project.verdicts() == {"T.test_a": "pass", "T.test_b": "fail"}
    assert attempts(project.cell(case="T.test_a")) == ["pass"] * 3
    assert attempts(project.cell(case="T.test_b")) == ["pass", "fail", "pass"]


def test_fail_fast_then_failed_and_last_failures_first(project):
    broken = 'if (access("mended", F_OK)) assert_string_not_equal(getenv("IRMATRIX_MODE"), "pt");'
    project.program("cases/test_a", a="", b=broken, c="")
    project.program("cases/test_slow", z="usleep(500000);")
    project.program("cases/test_quick", "char larger[99999] = {1};", y="")
    project.run("--mode", "pt,pir", status=1)
    project.run("--failed", status=1)
    assert project.verdicts("case", "mode") == {("T.test_b", "pt"): "fail"}

    project.run("--mode", "pt", "-j1", "--fail-fast", status=1)
    assert [(cell["case"] or cell["file"], cell["verdict"]) for cell in project.cells()] == [
        ("T.test_a", "pass"),
        ("T.test_b", "fail"),
        ("T.test_c", "notrun"),
        ("cases/test_slow", "notrun"),
        ("cases/test_quick", "notrun"),
    ]
    project.write("cases/mended", "")
    project.run("--failed", status=0)
    assert set(project.verdicts()) == {"T.test_b", "T.test_c", "T.test_y", "T.test_z"}
    project.run("--failed", status=5)


def test_debug_runs_one_cell_in_the_foreground(project):
    project.cases(
        "cases/test_a.py", a="secret = 6 * 7; breakpoint(); print('after', secret)", b="1 / 0"
    )
    arguments = ("run", "cases/test_a.py::T.test_a", "--mode", "pir", "--debug")
    with project.start(*arguments, stdin=subprocess.PIPE) as process:
        shown, _ = process.communicate(b"p secret + 1\ncontinue\n")
    assert process.returncode == 0 and b"(Pdb) 43" in shown and b"after 42" in shown
    assert project.verdicts() == {"T.test_a": "pass"}


def test_debug_under_gdb(project):
    source = """
        static void wanted(void **state) {}
        static void other(void **state) { abort(); }
        int main(void) {
            struct CMUnitTest all[] = {cmocka_unit_test(other), cmocka_unit_test(wanted)};
            return cmocka_run_group_tests(all, 0, 0);
        }"""
    project.compile("cases/program", source, "-g")
    assert "selects 2" in project.run("cases/program::all.wanted", "--debug", status=2).err
    gdb = "gdb -batch -ex 'break wanted' -ex run -ex continue --args"
    shown = project.run("cases/program::all.wanted", "--mode", "pir", "--wrap", gdb, status=0).out
    assert "Breakpoint 1, wanted" in shown


@retried.part(status=1)
def polluted(project):
    project.cases(
        "cases/test_polluted.py",
        "STATE = []",
        a="STATE.append(1)",
        b="assert not STATE",
        c="STATE and os.abort()",
    )


def test_a_retry_meets_the_state_that_the_failure_met(polluted):
    assert polluted.verdicts() == {"T.test_a": "pass", "T.test_b": "fail", "T.test_c": "crash"}
    assert "attempts" not in polluted.cell(case="T.test_a")
    assert len(polluted.cell(case="T.test_c")["attempts"]) == 3


@retried.part(status=1)
def dying_early(project):
    first = "STATE.append(1); count('a') > 1 and os.abort()"
    project.cases("cases/test_dying.py", COUNT + "    STATE = []", a=first, b="assert not STATE")


def test_a_retry_that_dies_before_its_case_proves_nothing(dying_early):
    assert dying_early.verdicts() == {"T.test_a": "pass", "T.test_b": "fail"}


@retried_to_green.part(status=0)
def failing_once(project):
    project.cases("cases/test_once.py", COUNT, a="assert count('a') == 2", b="pass")


def test_fail_fast_waits_for_the_retry(failing_once):
    assert failing_once.verdicts() == {"T.test_a": "flaky", "T.test_b": "pass"}
