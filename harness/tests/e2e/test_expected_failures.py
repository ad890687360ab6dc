"""An expected failure is tied to its cause."""

import pytest
from project import NEW, OLD
from records import cell, write_record

PIR = ("--mode", "pir")


VARYING = "self.fail(f'{object()} in {os.environ[\"TMPDIR\"]}: {os.getpid()}')"
SUBTESTS = """
    import irmatrix, os, unittest
    class T(unittest.TestCase):
        def test_a(self):
            for word in os.environ["WORDS"].split():
                with self.subTest(word):
                    self.fail(word + irmatrix.mode())
"""
TEARDOWNS = """
    def tearDownModule(): raise RuntimeError("known")
    class U(unittest.TestCase):
        def test_b(self): pass
        @classmethod
        def tearDownClass(cls): raise KeyError
"""
MENDED_TEARDOWNS = TEARDOWNS.replace("raise ", "")


def update(project):
    project.irmatrix("rules", "update", status=0)
    return expected(project)


def expected(project, stem=""):
    lines = (project.root / "rules/expected.rules").read_text().splitlines(keepends=True)
    return "".join(line for line in lines if stem in line)


@pytest.fixture(scope="module")
def accepted(new_project):
    """A project whose failures `rules update` has accepted, after the green run that follows."""
    project = new_project()
    project.cases("cases/test_cause.py", a="self.assertEqual(4, 5)", b=VARYING)
    project.write("cases/test_subtests.py", SUBTESTS)
    project.cases("cases/test_worse.py", TEARDOWNS, a="pass")
    project.cases("cases/test_mended.py", TEARDOWNS, a="pass")
    project.cases("cases/test_mismatch.py", a="irmatrix.same('x', irmatrix.mode())")
    project.write(
        "rules/a.rules", "modes test_cause pir\nmodes test_worse pir\nmodes test_mended pir"
    )
    project.run(env={"WORDS": "a b"}, status=1)
    update(project)
    project.run(env={"WORDS": "b a"}, status=0)
    return project


@pytest.fixture(scope="module")
def changed(accepted, new_project):
    """That project after a change to each file, a run and another `rules update`."""
    project = accepted.copy_to(new_project())
    project.cases("cases/test_cause.py", a="missing()", b=VARYING)
    project.cases("cases/test_worse.py", "raise RuntimeError('known')", a="pass")
    project.cases("cases/test_mended.py", MENDED_TEARDOWNS, a="pass")
    project.cases("cases/test_mismatch.py", a="irmatrix.same('x', 1)")
    project.outcome = project.run(env={"WORDS": "a b c"}, status=1)
    update(project)
    return project


def test_another_failure_than_the_accepted_one_is_red_and_shows_both(accepted, changed, project):
    file = "cases/test_cause.py"
    assert 'match="AssertionError: * != *"' in expected(accepted, file)
    before = accepted.cell(file=file, case="T.test_a")
    assert (before["observed"], before["exception"]) == ("fail", "AssertionError")

    assert changed.only(file).verdicts() == {"T.test_a": "error", "T.test_b": "xfail"}
    assert "NameError" in changed.outcome.out and "AssertionError: * != *" in changed.outcome.out
    assert "NameError" in expected(changed, file) and "!=" not in expected(changed, file)
    changed.copy_to(project).run(file, *PIR, status=0)


def test_each_column_and_subtest_has_its_own_cause(accepted, changed):
    file = "cases/test_subtests.py"
    assert expected(accepted, file).count("match=") == 4
    assert changed.only(file).verdicts("mode") == {"legacy": "fail", "pir": "fail"}
    assert changed.cell(file=file, mode="pir")["message"].startswith("AssertionError: cpir")


def test_an_accepted_teardown_does_not_cover_an_import(accepted, changed):
    assert "phase=teardown" in expected(accepted, "test_worse")
    assert changed.cell(file="cases/test_worse.py", case="")["verdict"] == "error"


def test_an_accepted_teardown_is_missed_once_mended(changed):
    verdicts = changed.only("cases/test_mended.py").verdicts()
    assert verdicts == {"": "xpass", "U": "xpass", "T.test_a": "pass", "U.test_b": "pass"}
    assert expected(changed, "test_mended") == ""


def test_an_accepted_mismatch_is_missed_once_mended(changed):
    verdicts = changed.only("cases/test_mismatch.py").verdicts("mode")
    assert verdicts == {"legacy": "pass", "pir": "xpass"}


def test_a_run_of_one_column_or_case_misses_no_mismatch_or_teardown(accepted, project):
    accepted.copy_to(project)
    project.cases("cases/test_mended.py", MENDED_TEARDOWNS, a="pass")
    project.run("cases/test_mismatch.py", "cases/test_mended.py", *PIR, "-k", "T.test_a", status=0)
    assert project.cell(file="cases/test_mismatch.py")["compared"] is False
    assert update(project) == expected(accepted)


def test_a_rule_without_a_match_shows_todays_error_and_diff_reports_the_change(project):
    project.write("rules/a.rules", "xfail test_a  # known")
    project.program("cases/test_a", a='fail_msg("KeyError: 1");', b='fail_msg("OSError: 1");')
    project.run(*PIR, "--out", "before", status=0)
    project.program("cases/test_a", a='fail_msg("KeyError: 2");', b='fail_msg("TypeError");')
    assert "TypeError" in project.run(*PIR, "--baseline", "before", status=0).out
    shown = project.irmatrix("diff", "before", "reports", status=0).out
    assert "OSError" in shown and "TypeError" in shown and "T.test_a" not in shown


def test_decorators_take_a_match_and_a_list_of_versions(project):
    project.write(
        "cases/test_a.py",
        """
        from irmatrix import xfail
        @xfail(match=["OSError*", "KeyError: *"])
        def test_fits(): raise KeyError(1)
        @xfail(match="KeyError: *")
        def test_other(): raise OSError
        @xfail(paddle=["<2.0", ">=3.0"])
        def test_versions(): raise OSError
        """,
    )
    project.run(*PIR, "--paddle", f"{OLD},{NEW}", status=1)
    excused = {
        (case, paddle)
        for (case, paddle), got in project.verdicts("case", "paddle").items()
        if got == "xfail"
    }
    assert excused == {("test_fits", OLD), ("test_fits", NEW), ("test_versions", NEW)}


def test_the_c_macro_takes_a_match(project):
    project.compile(
        "cases/test_a",
        """
        #include <irmatrix.h>
        static void fits(void **state) { assert_string_equal("a", "b"); }
        IRMATRIX_XFAIL(fits, .match = "*\\"a\\" != *")
        static void other(void **state) { assert_string_equal("c", "b"); }
        IRMATRIX_XFAIL(other, .match = "*\\"a\\" != *")
        int main(void) {
            const struct CMUnitTest g[] = {
                cmocka_unit_test(fits), cmocka_unit_test(other)};
            return cmocka_run_group_tests(g, NULL, NULL);
        }
        """,
    )
    project.run(*PIR, status=1)
    assert project.verdicts() == {"g.fits": "xfail", "g.other": "fail"}


def test_update_keeps_the_rules_of_an_older_record_and_copes_with_a_large_file(project):
    project.write("cases/test_a.py", "")
    kept = "xfail  cases/test_a.py::T.old  # seen: E\n"
    project.write("rules/expected.rules", kept)
    cells = [
        cell("cases/test_a.py", "T.old", "pir", "xfail", "seen: E", rule="rules/expected.rules:1")
    ]
    cells += [
        cell("cases/test_a.py", f"T.test_{i}", "pir", "pass" if i % 5 else "fail", f"E: x{i}")
        for i in range(50_000)
    ]
    write_record(project.reports, cells)
    rules = update(project)
    assert rules.startswith(kept) and rules.count("match=") == 10_000


def test_a_row_does_not_pass_in_a_run_that_was_cut_short(project):
    first = "class A(unittest.TestCase):\n    def test_a(self): pass"
    project.cases("cases/test_a.py", first, b="assert 0", c="time.sleep(60)")
    project.write("rules/a.rules", "xfail test_a::  # T crashes at exit")
    project.run("--mode", "pir", "--isolate", "class", "-j1", "--fail-fast", status=1)
    assert project.verdicts() == {"A.test_a": "pass", "T.test_b": "fail", "T.test_c": "notrun"}
