"""irmatrix diff, and run --baseline."""

import subprocess

import pytest
from records import HOSTILE, HOSTILE_SHOWN, cell, write_record

FILE = "cases/test_a.py"
PROGRAM = """
    #include <setjmp.h>
    #include <stdarg.h>
    #include <stddef.h>
    #include <stdint.h>
    #include <stdlib.h>
    #include <cmocka.h>
    static void test_known(void **state) { fail(); }
    static void test_other(void **state) { assert_null(getenv("BREAK")); }
    int main(void) {
        const struct CMUnitTest tests[] = {cmocka_unit_test(test_known),
                                           cmocka_unit_test(test_other)};
        return cmocka_run_group_tests(tests, NULL, NULL);
    }
"""


def diff(project, old, new, status, **options):
    write_record(project.root / "old", old)
    write_record(project.root / "new", new, **options)
    return project.irmatrix("diff", "old/results.jsonl", "new", status=status)


@pytest.mark.parametrize(
    "before, now, heading",
    [
        ("pass", "fail", "Regressions"),
        (None, "error", "Regressions"),
        ("fail", "crash", "Regressions"),
        ("xpass", "fail", "Regressions"),
        ("notrun", "notrun", "Regressions"),
        ("fail", "pass", "Fixes"),
        ("fail", "disabled", "Other changes"),
        ("crash", "fail", "Other changes"),
        (None, "pass", "New cells"),
        ("pass", None, "Vanished cells"),
        ("fail", "fail", "Since the baseline: 0 regressed, 0 fixed, 0 changed"),
    ],
)
def test_kinds_of_change(project, before, now, heading):
    def run(verdict):
        return [
            cell(FILE, "steady", "pir"),
            *([cell(FILE, "t", "pir", verdict)] if verdict else []),
        ]

    assert diff(project, run(before), run(now), int(heading == "Regressions")).out.startswith(
        heading
    )


def test_two_paddles_are_compared_and_text_stays_text(project):
    old = [cell(FILE, HOSTILE, "pir", paddle="2.6.2")]
    out = diff(project, old, [cell(FILE, HOSTILE, "pir", "fail", HOSTILE)], 1).out
    assert "Comparing Paddle 2.6.2 with 3.3.1" in out and "0 new, 0 vanished" in out
    assert out.count(HOSTILE_SHOWN) == 2 and "\x1b" not in out


def test_a_broken_run_or_command_is_never_green(project):
    lines = [cell(FILE, "t", "pir")]
    assert "incomplete" in diff(project, lines, lines, 1, complete=False).err
    assert "No case ran" in diff(project, lines, [], 1, exit=5).err
    assert "no record at missing" in project.irmatrix("diff", "missing", "new", status=2).err
    assert "OLD and NEW" in project.irmatrix("diff", "old", status=2).err


def test_a_baseline_excuses_only_its_own_failures(project):
    project.write("cases/test_c.c", PROGRAM)
    build = "cc cases/test_c.c -lcmocka -o cases/test_c"
    subprocess.run(build.split(), cwd=project.root, check=True)
    project.run(status=1)

    baseline = ["--baseline", "reports/results.jsonl"]
    assert "0 regressed" in project.run(*baseline, "--fail-fast", status=0).out
    assert sorted(line["verdict"] for line in project.cells()) == ["fail", "fail", "pass", "pass"]
    project.irmatrix("report", status=0)
    assert "No new failures" in (project.reports / "index.html").read_text()
    assert 'failures="0" errors="0" skipped="2"' in (project.reports / "junit.xml").read_text()

    project.irmatrix("merge", "reports", "--out", "whole", status=0)
    project.irmatrix("report", "whole", status=0)

    assert "2 regressed" in project.run(*baseline, env={"BREAK": "1"}, status=1).out
    assert "no record at typo" in project.run("--baseline", "typo", status=2).err
    assert len(project.cells()) == 4
