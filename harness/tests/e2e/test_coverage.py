import subprocess

from project import NEW, OLD, paddle_python, python_with

LIBRARY = """
    import irmatrix


    def pick():
        if irmatrix.mode() == "pir":
            value = 1
        else:
            value = 2
        return value


    def unused():
        '''lcov 2 refuses a function that starts on a line like this.'''
        return 0
"""
CONVERTED = """
    import irmatrix


    def helper(x):
        return x * 2


    def double(x):
        y = helper(x)
        return y + 0
"""
CASES = """
    import os
    import unittest

    import irmatrix
    import paddle
    from lib import converted, pick


    class Pick(unittest.TestCase):
        def test_a_pick(self):
            self.assertIn(pick.pick(), (1, 2))

        def test_b_convert(self):
            double = converted.double
            if irmatrix.mode() == "pir":
                double = paddle.jit.to_static(double, full_graph=os.environ["KIND"] == "ast")
            self.assertEqual(double(paddle.ones([1])).item(), 2)

        def test_c_crash(self):
            os.abort()
"""
C_LIBRARY = """
    #include <stdlib.h>
    #include <string.h>
    int pick(void) {
        int value;
        if (strcmp(getenv("IRMATRIX_MODE"), "pir") == 0)
            value = 1;
        else
            value = 2;
        return value;
    }
    int unused(void) { return 0; }
"""
C_CASES = """
    #include <setjmp.h>
    #include <stdarg.h>
    #include <stddef.h>
    #include <stdint.h>
    #include <cmocka.h>
    int pick(void);
    static void test_pick(void **state) { assert_in_range(pick(), 1, 2); }
    int main(void) {
        const struct CMUnitTest tests[] = {cmocka_unit_test(test_pick)};
        return cmocka_run_group_tests(tests, NULL, NULL);
    }
"""


def totals(folder):
    """(hit, found) for functions and branches, by mode and file name, as lcov counted them."""
    found, record = {}, {}
    for line in (folder / "coverage.info").read_text().splitlines():
        key, _, value = line.partition(":")
        record[key] = value
        if key == "end_of_record":
            counts = [int(record.pop(key, 0)) for key in ("FNH", "FNF", "BRH", "BRF")]
            found[record["TN"], record["SF"].rsplit("/", 1)[1]] = tuple(counts)
    return found


def only(folder, mode):
    return (folder / f"coverage/only-{mode}.txt").read_text().splitlines()


def write_python(project):
    project.write("lib/pick.py", LIBRARY)
    project.write("lib/converted.py", CONVERTED)
    project.write("lib/never_imported.py", "def idle():\n    pass\n")
    project.write("cases/test_pick.py", CASES)
    project.write("rules/all.rules", "path * .\nenv * MIN_GRAPH_SIZE=0\n")


def write_c(project):
    project.write("lib/pick.c", C_LIBRARY)
    project.write("cases/test_c.c", C_CASES)
    build = "cc --coverage lib/pick.c cases/test_c.c -lcmocka -o cases/test_c"
    subprocess.run(build.split(), cwd=project.root, check=True)


def test_one_branch_for_each_mode_in_python_and_c(project):
    write_python(project)
    write_c(project)
    python = paddle_python(NEW)
    outcome = project.run("--python", python, "--cover", "lib", env={"KIND": "sot"}, status=1)

    assert {case for (case, _), v in project.verdicts("case", "mode").items() if v != "pass"} == {
        "Pick.test_c_crash"
    }
    assert only(project.reports, "legacy") == [
        "lib/pick.c:8: value = 2;",
        "lib/pick.py:8: value = 2",
    ]
    assert only(project.reports, "pir") == ["lib/pick.c:6: value = 1;", "lib/pick.py:6: value = 1"]
    found = totals(project.reports)
    for mode in ("legacy", "pir"):
        assert found[mode, "pick.py"] == found[mode, "pick.c"] == (1, 2, 1, 2)
        assert found[mode, "never_imported.py"] == (0, 1, 0, 0)
    assert not any(name.startswith("test_") for _, name in found)
    assert "2 only in legacy, 2 only in pir (functions that AST or SOT" in outcome.out

    pages = project.reports / "coverage"
    assert "<b>helper</b> lib/converted.py:5" in (pages / "modes.html").read_text()
    assert 'href="project/lib/pick.py.gcov.html#8"' in (pages / "modes.html").read_text()
    # Together, the modes take both branches.
    assert (pages / "project/lib/pick.py.gcov.html").read_text().count("was taken") == 2
    assert '"coverage":true' in (project.reports / "index.html").read_text()
    assert subprocess.run([python, "-c", "import coverage"], capture_output=True).returncode
    assert not list(project.root.rglob("*.gcda"))


def test_paddle_itself_is_covered_from_its_import_on(project):
    write_python(project)
    arguments = ["--python", paddle_python(OLD), "--cover", "paddle/jit/api.py", "--cover", "lib"]
    project.run(*arguments, "-k", "convert", env={"KIND": "ast"}, status=0)

    trace = (project.reports / "coverage.info").read_text()
    source = next(line[3:] for line in trace.splitlines() if line.endswith("paddle/jit/api.py"))
    with open(source) as lines:
        number = next(n for n, line in enumerate(lines, 1) if line.startswith("def to_static("))
    assert f"\nDA:{number},1" in trace.split(source)[1].split("end_of_record")[0]
    assert any("paddle/jit/api.py" in line for line in only(project.reports, "pir"))
    assert not any("converted.py" in line for line in only(project.reports, "legacy"))


def test_sources_that_are_missing_or_never_reached(project):
    write_c(project)
    project.run("--coverage", "--mode", "pir", status=0)
    assert set(totals(project.reports)) == {("pir", "pick.c"), ("pir", "test_c.c")}
    assert not (project.reports / "coverage/only-pir.txt").exists()

    assert "--cover nowhere: no such" in project.run("--cover", "nowhere", status=2).err
    assert (project.reports / "coverage.info").exists()
    assert "no covered line" in project.run("--cover", "rules", status=0).err
    assert not (project.reports / "coverage.info").exists()


def test_merge_joins_coverage_from_another_root(project):
    write_c(project)
    for mode in ("legacy", "pir"):
        project.run("--cover", "lib", "--mode", mode, "--out", mode, status=0)
    for path in (project.root / "pir/coverage.info", project.root / "pir/results.jsonl"):
        path.write_text(path.read_text().replace(str(project.root), "/another/host"))
    project.irmatrix("merge", "legacy", "pir", status=0)
    assert totals(project.reports) == {(mode, "pick.c"): (1, 2, 1, 2) for mode in ("legacy", "pir")}
    assert only(project.reports, "pir") == ["lib/pick.c:6: value = 1;"]


def test_an_interpreter_s_own_coverage_py_needs_no_network(project, tmp_path):
    write_python(project)
    offline = {"KIND": "ast", "IRMATRIX_CACHE": str(tmp_path / "cache"), "PIP_NO_INDEX": "1"}
    arguments = ["--cover", "lib", "-k", "a_pick", "--python"]
    assert (
        "install coverage" in project.run(*arguments, paddle_python(NEW), env=offline, status=2).err
    )
    project.run(*arguments, python_with(NEW, "coverage"), env=offline, status=0)
    assert only(project.reports, "pir") == ["lib/pick.py:6: value = 1"]
