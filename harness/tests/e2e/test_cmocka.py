import os
import shutil

import pytest
from project import conda_package

TRAPS = """
    #include <string.h>
    #include <sys/wait.h>
    #define TEST(name) static void name(void **state)
    static int calls;
    static int group_setup(void **state) { *state = "ready"; return 0; }
    static int refuses(void **state) { return -1; }
    static int asserts(void **state) { fail_msg("MARK in a fixture"); return 0; }
    static int dies(void **state) { abort(); }

    TEST(passes) { assert_string_equal(*state, "ready"); assert_int_equal(++calls, 1); }
    TEST(fails) { assert_int_equal(1, 2); }
    TEST(skips) { skip(); }
    TEST(exits) { puts("MARK before exit"); _exit(0); }
    TEST(segfaults) { raise(SIGSEGV); }
    TEST(aborts) { abort(); }
    TEST(hangs) { signal(SIGTERM, SIG_IGN); sleep(60); }
    TEST(leaks_a_block) { test_malloc(1); }
    TEST(leaves_a_mock) { will_return(unused, 1); }
    TEST(closes_descriptors) { for (int i = 0; i < 1024; i++) close(i); }
    TEST(copy_passes) { if (fork()) { wait(NULL); _exit(0); } }
    TEST(leaves_a_daemon) { if (!fork()) { setsid(); sleep(60); _exit(0); } }
    TEST(lies) { puts("[  FAILED  ] lies"); }
    TEST(surroundings) {
        assert_int_equal(getchar(), EOF);
        assert_int_equal(access("traps", X_OK), 0);
        assert_null(getenv("LD_PRELOAD"));
        assert_non_null(strstr(getenv("TMPDIR"), "irmatrix-"));
    }
    TEST(empty) {}

    int main(void) {
        const struct CMUnitTest all[] = {
            cmocka_unit_test(passes), cmocka_unit_test(passes), cmocka_unit_test(fails),
            cmocka_unit_test(skips), cmocka_unit_test(exits), cmocka_unit_test(segfaults),
            cmocka_unit_test(aborts), cmocka_unit_test(hangs), cmocka_unit_test(leaks_a_block),
            cmocka_unit_test(leaves_a_mock), cmocka_unit_test(closes_descriptors),
            cmocka_unit_test(copy_passes), cmocka_unit_test(leaves_a_daemon),
            cmocka_unit_test(lies), cmocka_unit_test(surroundings),
            {"bad_setup", empty, refuses}, {"bad_teardown", empty, NULL, refuses},
            {"odd <\\"name\\">*", fails}};
        const struct CMUnitTest one[] = {cmocka_unit_test(empty)};
        cmocka_run_group_tests_name("g", all, group_setup, NULL);
        cmocka_run_group_tests_name("setup", one, asserts, NULL);
        cmocka_run_group_tests_name("teardown", one, NULL, refuses);
        cmocka_run_group_tests_name("dying", one, NULL, dies);
        return 0;
    }
"""


def test_every_false_success_is_red(project):
    project.compile("cases/traps", TRAPS)
    project.write("rules/a.rules", "timeout traps::g.hangs 1")
    no_python = {"IRMATRIX_PADDLE": "not needed", "CMOCKA_MESSAGE_OUTPUT": "xml"}
    project.run("--mode", "pir", env=no_python, status=1)
    by_verdict = {
        "pass": "g.passes g.passes#2 g.closes_descriptors g.leaves_a_daemon g.lies g.surroundings "
        "teardown.empty dying.empty",
        "fail": "g.fails g.leaks_a_block g.leaves_a_mock",
        "skip": "g.skips",
        "crash": "g.exits g.segfaults g.aborts g.copy_passes dying",
        "timeout": "g.hangs",
        "error": "g.bad_setup g.bad_teardown setup.empty teardown",
    }
    expected = {name: verdict for verdict, names in by_verdict.items() for name in names.split()}
    assert project.verdicts() == {**expected, 'g.odd <"name">*': "fail"}
    assert {cell["paddle"] for cell in project.cells()} == {None}
    assert project.cell(case="g.fails")["message"].startswith("0x1 != 0x2")
    assert "SIGSEGV" in project.cell(case="g.segfaults")["message"]
    assert "MARK in a fixture" in project.cell(case="setup.empty")["message"]
    assert b"MARK before exit" in project.log(project.cell(case="g.exits"))
    assert "leak" in project.cell(case="g.leaves_a_daemon")["note"]
    assert project.survivors() == []


def program(body, test="", count=1):
    return f"""
        static void test(void **state) {{ {test} }}
        int main(void) {{
            struct CMUnitTest tests[{count}];
            for (int i = 0; i < {count}; i++) tests[i] = (struct CMUnitTest)cmocka_unit_test(test);
            {body}
        }}"""


RUN = "cmocka_run_group_tests(tests, NULL, NULL)"


def test_256_failures(project):
    built = project.compile("cases/many", program(f"return {RUN};", "fail();", 256))
    assert project.shell(f"{built} >/dev/null 2>&1").returncode == 0
    project.run("--mode", "pir", status=1)
    assert list(project.verdicts().values()) == ["fail"] * 256


@pytest.mark.parametrize(
    ("body", "verdicts"),
    [
        (f'cmocka_set_test_filter("nothing"); return {RUN};', {"": "error"}),
        (f'if (!getenv("NEVER")) return 0; return {RUN};', {"": "error"}),
        (f"raise(SIGSEGV); return {RUN};", {"": "crash"}),
        (f"{RUN}; return 3;", {"": "crash", "tests.test": "pass"}),
        (
            f'if (access("listed", F_OK)) {{ fopen("listed", "w"); {RUN}; }} return 0;',
            {"tests.test": "error"},
        ),
    ],
)
def test_a_program_that_goes_wrong_outside_its_tests(project, body, verdicts):
    project.compile("cases/program", program(body))
    project.run("--mode", "pir", status=1)
    assert project.verdicts() == verdicts


def test_a_sanitized_program_and_its_leak(project):
    leak = 'if (getenv("LEAK")) for (int i = 0; i < 9; i++) *(void *volatile *)state = malloc(9);'
    project.compile("cases/program", program(f"return {RUN};", leak), "-fsanitize=address")
    project.run("--mode", "pir", status=0)
    project.run("--mode", "pir", env={"LEAK": "1"}, status=1)
    assert b"LeakSanitizer" in project.log(project.cell(case=""))


def test_the_header_and_sources_built_under_build(project):
    source = """
        #include <irmatrix.h>
        static void in_pir(void **state) { assert_string_equal(irmatrix_mode(), "pir"); }
        IRMATRIX_PIR_ONLY(in_pir)
        static void some(void **state) {}
        IRMATRIX_MODES(some, "pt", "legacy")
        static void known(void **s) { assert_string_equal(getenv("FLAGS_enable_pir_api"), "0"); }
        IRMATRIX_XFAIL(known, .mode = "pir", .reason = "not ported")
        static void off(void **state) {}
        IRMATRIX_DISABLE(off, .mode = "legacy", .platform = "linux", .reason = "a \\"reason\\"")
        int main(void) {
            const struct CMUnitTest c[] = {cmocka_unit_test(in_pir), cmocka_unit_test(some),
                                           cmocka_unit_test(known), cmocka_unit_test(off)};
            return cmocka_run_group_tests(c, NULL, NULL);
        }
    """
    written = project.write("cases/test_c.c", "#include <cmocka.h>" + source)
    assert "run make" in project.run(written, status=2).err
    built = project.compile("build/cases/test_c", source, "-Wall", "-Werror")
    project.run(".", status=0)
    assert {cell["file"] for cell in project.cells()} == {"cases/test_c.c"}
    assert project.verdicts("case", "mode") == {
        ("c.in_pir", "legacy"): "disabled",
        ("c.in_pir", "pir"): "pass",
        ("c.some", "legacy"): "pass",
        ("c.some", "pir"): "disabled",
        ("c.known", "legacy"): "pass",
        ("c.known", "pir"): "xfail",
        ("c.off", "legacy"): "disabled",
        ("c.off", "pir"): "pass",
    }
    assert project.cell(case="c.off", mode="legacy")["message"].startswith('a "reason" (')
    os.utime(built, (0, 0))
    assert "newer than its program" in project.run(status=2).err


@pytest.mark.skipif(not shutil.which("micromamba"), reason="cmocka 2 comes from conda-forge")
def test_stop_of_cmocka_2_is_a_pass(project):
    prefix = conda_package("cmocka=2")
    source = """
        static void stops(void **state) { stop(); fail(); }
        static void fails_first(void **state) { assert_true(0); stop(); }
        static void leaves_a_mock(void **state) { will_return(stops, 1); }
        static void skips(void **state) { skip(); }
        int main(void) {
            const struct CMUnitTest tests[] = {cmocka_unit_test(stops),
                cmocka_unit_test(fails_first), cmocka_unit_test(leaves_a_mock),
                cmocka_unit_test(skips)};
            return cmocka_run_group_tests(tests, NULL, NULL);
        }
    """
    link = f"-L{prefix}/lib -Wl,-rpath,{prefix}/lib -lcmocka"
    program = project.compile("program", source, f"-I{prefix}/include", link=link)
    project.run(program, "--mode", "pir", status=1)
    assert project.verdicts() == {
        "tests.stops": "pass",
        "tests.fails_first": "fail",
        "tests.leaves_a_mock": "fail",
        "tests.skips": "skip",
    }
