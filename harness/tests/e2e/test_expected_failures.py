"""An expected failure is tied to its cause."""

from project import NEW, OLD
from records import cell, write_record

PIR = ("--mode", "pir")


def update(project):
    project.irmatrix("rules", "update", status=0)
    return (project.root / "rules/expected.rules").read_text()


def test_another_failure_than_the_accepted_one_is_red_and_shows_both(project):
    varying = "self.fail(f'{object()} in {os.environ[\"TMPDIR\"]}: {os.getpid()}')"
    project.cases("cases/test_a.py", a="self.assertEqual(4, 5)", b=varying)
    project.run(*PIR, status=1)
    assert 'match="AssertionError: * != *"' in update(project)
    project.run(*PIR, status=0)
    accepted = project.cell(case="T.test_a")
    assert (accepted["observed"], accepted["exception"]) == ("fail", "AssertionError")

    project.cases("cases/test_a.py", a="missing()", b=varying)
    shown = project.run(*PIR, status=1).out
    assert project.verdicts() == {"T.test_a": "error", "T.test_b": "xfail"}
    assert "NameError" in shown and "AssertionError: * != *" in shown
    rules = update(project)
    assert "NameError" in rules and "!=" not in rules
    project.run(*PIR, status=0)


def test_a_rule_without_a_match_shows_todays_error_and_diff_reports_the_change(project):
    project.write("rules/a.rules", "xfail test_a  # known")
    project.cases("cases/test_a.py", a="raise KeyError(1)", b="raise OSError(1)")
    project.run(*PIR, "--out", "before", status=0)
    project.cases("cases/test_a.py", a="raise KeyError(2)", b="raise TypeError")
    assert "TypeError" in project.run(*PIR, "--baseline", "before", status=0).out
    shown = project.irmatrix("diff", "before", "reports", status=0).out
    assert "OSError" in shown and "TypeError" in shown and "T.test_a" not in shown


def test_each_column_and_subtest_has_its_own_cause(project):
    source = """
        import irmatrix, os, unittest
        class T(unittest.TestCase):
            def test_a(self):
                for word in os.environ["WORDS"].split():
                    with self.subTest(word):
                        self.fail(word + irmatrix.mode())
    """
    project.write("cases/test_a.py", source)
    project.run(env={"WORDS": "a b"}, status=1)
    assert update(project).count("match=") == 4
    project.run(env={"WORDS": "b a"}, status=0)
    project.run(env={"WORDS": "a b c"}, status=1)
    assert project.cell(mode="pir")["message"].startswith("AssertionError: cpir")


def test_an_accepted_teardown_does_not_cover_an_import_and_is_missed_once_mended(project):
    teardowns = """
        def tearDownModule(): raise RuntimeError("known")
        class U(unittest.TestCase):
            def test_b(self): pass
            @classmethod
            def tearDownClass(cls): raise KeyError
    """
    project.cases("cases/test_a.py", teardowns, a="pass")
    project.run(*PIR, status=1)
    assert "phase=teardown" in update(project)
    project.run(*PIR, status=0)
    project.cases("cases/test_a.py", "raise RuntimeError('known')", a="pass")
    project.run(*PIR, status=1)
    project.cases("cases/test_a.py", teardowns.replace("raise ", ""), a="pass")
    project.run(*PIR, "-k", "T.test_a", status=0)
    project.run(*PIR, status=1)
    assert project.verdicts() == {"": "xpass", "U": "xpass", "T.test_a": "pass", "U.test_b": "pass"}
    assert "xfail" not in update(project)


def test_an_accepted_mismatch_survives_a_run_of_one_column(project):
    project.cases("cases/test_a.py", a="irmatrix.same('x', irmatrix.mode())")
    project.run(status=1)
    rules = update(project)
    project.run(*PIR, status=0)
    assert project.cell()["compared"] is False
    assert update(project) == rules
    project.cases("cases/test_a.py", a="irmatrix.same('x', 1)")
    project.run(status=1)
    assert project.verdicts("mode") == {"legacy": "pass", "pir": "xpass"}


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
    expected = {
        (case, paddle)
        for (case, paddle), got in project.verdicts("case", "paddle").items()
        if got == "xfail"
    }
    assert expected == {("test_fits", OLD), ("test_fits", NEW), ("test_versions", NEW)}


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
