"""The rules commands and init. Only the test of update starts Paddle."""

import re
import subprocess

from project import NEW, paddle_python

BUCKETS = """
    raise SystemExit(open('executed', 'w'))
    HIGH_PARALLEL_JOB_NEW = [
        'test_var_base',  # quick
        'test_var_base_more',
        'test_gone',
        'sum_cc_test',
    ]
    TWO_PARALLEL_JOB = ['test_var_base']
"""
WINDOWS = (
    b'touch executed\r\ndisable_wincpu_test="^test_var_base$|\\ \r\n^sum_cc_test$|\\\r\n'
    b'^disable_wincpu_test$"\r\n'
)
CASES = """
    import os, unittest, irmatrix

    class Base(unittest.TestCase):
        def check(self):
            name = ".".join(self.id().split(".")[-2:]) + "@" + irmatrix.mode()
            self.assertNotIn(name, os.environ.get("BROKEN", "").split())

    class A(Base):
        def test_x(self): self.check()
        def test_y(self): self.check()

    class B(Base):
        def test_x(self): self.check()
"""


def files(project):
    return {path: path.read_bytes() for path in project.root.rglob("*") if path.is_file()}


def make_checkout(project):
    """The layout of Paddle's tree, with lists that leave a file behind if they are executed."""
    project.write("tools/parallel_UT_rule.py", BUCKETS)
    project.write("tools/windows/run_unittests.sh", WINDOWS).chmod(0o755)
    project.write("test/white_list/pir_op_test_white_list", "test_add_op\n")
    project.write("test/cpp/CMakeLists.txt", "cc_test(sum_cc_test SRCS a.cc)  # test_gone\n")
    sources = {
        "test_var_base": "open('executed', 'w')",
        "test_var_base_more": "from op_test import convert",
        "test_add_op": "class TestAdd(OpTest): pass",
        "test_add_more": "from test_add_op import TestAdd",
        "test_old_deprecated": "class TestOld(OpTest): pass",
        "test_loop": "class TestLoop(Dy2StTestBase): pass",
    }
    for stem, source in sources.items():
        project.write(f"test/legacy_test/{stem}.py", source)
    assert "Paddle checkout with 6 test files" in project.irmatrix("init", status=0).out


def explain(project, *arguments):
    return " ".join(project.irmatrix("rules", "explain", *arguments, status=0).out.split())


def test_init_reproduces_upstream(project):
    make_checkout(project)
    linux, windows = explain(project, "test_var_base").split("on windows")
    assert "state runs" in linux and "max=24" in linux and "parallel_UT_rule.py:3" in linux
    assert "state disabled" in windows and "run_unittests.sh:2" in windows and "max=2 " in windows
    assert "FLAGS_PIR_OPTEST_WHITE_LIST=True" in explain(project, "test_add_op")
    assert "modes default" in explain(project, "test_add_more")
    assert "modes" not in explain(project, "test_var_base_more")
    assert "modes legacy" in explain(project, "test_old_deprecated")
    assert "suffixed yes" in explain(project, "test_loop")
    assert "'test_loop'" in project.irmatrix("rules", "explain", "test_lop", status=2).err

    project.write("rules/expected.rules", "xfail test_loop\n")
    before = files(project)
    assert "--force" in project.irmatrix("init", status=2).err
    project.irmatrix("init", "--force", status=0)
    assert files(project) == before


def test_init_of_another_project_is_clean(project):
    project.write("tests/test_a.py", "")
    assert "irmatrix run tests/" in project.irmatrix("init", status=0).out
    project.irmatrix("rules", "check", "--strict", status=0)


def test_check_and_fix(project):
    make_checkout(project)
    stale, broken, _ = project.irmatrix("rules", "check", status=0).out.splitlines()
    assert stale.startswith("tools/parallel_UT_rule.py:5: warning: 'test_gone' matches no test")
    assert broken.startswith("tools/windows/run_unittests.sh:2: warning: broken continuation")
    project.irmatrix("rules", "check", "--strict", status=1)

    before = files(project)
    diff = project.irmatrix("rules", "check", "--fix", "--dry-run", status=0).out
    assert files(project) == before
    project.irmatrix("rules", "check", "--fix", "--strict", status=0)
    script = project.root / "tools/windows/run_unittests.sh"
    assert script.read_bytes() == WINDOWS.replace(b"\\ ", b"\\")
    assert script.stat().st_mode & 0o777 == 0o755
    undo = ["git", "apply", "--reverse", "--whitespace=nowarn"]
    subprocess.run(undo, input=diff.encode(), cwd=project.root, check=True)
    assert files(project) == before
    assert not list(project.root.rglob("executed"))


def test_check_reads_case_names_and_fix_needs_tests(project):
    rules = project.write("rules/a.rules", "xfail test_a::A.test_z\nxfail test_a::B.*\n")
    assert "would remove every rule" in project.irmatrix("rules", "check", "--fix", status=2).err
    project.write("cases/test_a.py", CASES)
    warning, _ = project.irmatrix("rules", "check", "--fix", status=0).out.splitlines()
    assert "a.rules:1" in warning and "did you mean 'A.test_x'" in warning
    assert "test_z" in rules.read_text()
    rules.write_text("serial test_a::A\ntimeout test_a::test_y 5\nxfail test_a::B\n")
    as_class, as_method, _ = project.irmatrix("rules", "check", status=0).out.splitlines()
    assert as_class.endswith("'A.*'?") and as_method.endswith("'*.test_y'?")


def test_rename_changes_every_list_or_none(project):
    make_checkout(project)
    project.write("kept/own.txt", "timeout test_var_base 9\n")
    link = project.root / "rules/own.rules"
    link.symlink_to("../kept/own.txt")
    before = files(project)
    project.irmatrix("rules", "rename", "test_var_base", "test|x", status=2)
    assert "did you mean" in project.irmatrix("rules", "rename", "test_var_bas", "x", status=2).err
    assert files(project) == before
    project.irmatrix("rules", "rename", "test_var_base", "test_eager", status=0)
    for path, text in files(project).items():
        renamed = before[path].replace(b"test_var_base", b"test_eager")
        assert text == renamed.replace(b"test_eager_more", b"test_var_base_more")
    assert link.is_symlink()


def test_export(project):
    for name in ("a/test_a.py", "b/test_b.py"):
        project.write(name, "")
    project.write(
        "rules/a.rules",
        """
        disable c++.t?st* if platform=windows
        disable a/* if platform=windows
        disable test_b::A.x if platform=windows
        disable test_b if mode=pir
        """,
    )
    export = ("rules", "export", "--ctest")
    windows = project.irmatrix(*export, "--platform", "Windows", status=0)
    assert windows.out == "^c\\+\\+\\.t.st.*$|^test_a$\n"
    assert "a.rules:3" in windows.err and "a.rules:4" in windows.err
    assert project.irmatrix(*export, status=0).out == "^$\n"
    assert project.irmatrix(*export, "--mode", "pir", status=0).out == "^test_b$\n"
    project.write("rules/a.rules", "".join(f"disable test_some_name_{i}\n" for i in range(3000)))
    assert "too long" in project.irmatrix(*export, status=2).err


def test_update_is_a_ratchet(project):
    project.write("cases/test_a.py", CASES)
    project.write("cases/test_i.py", "import absent_module\n")
    rules = project.write("own.rules", "disable test_a::B.test_x if mode=legacy  # slow\n")

    def run(broken, status, *options):
        line = ("--python", paddle_python(NEW), "--rules", "own.rules", *options)
        return project.run(*line, env={"BROKEN": broken}, status=status)

    def update():
        project.irmatrix("rules", "update", status=0)
        lines = re.sub(r'match=".*"', "", rules.read_text()).splitlines()[1:]
        return [" ".join(line.split("#")[0].split()) for line in lines]

    both = "A.test_x@pir A.test_y@pir"
    run(both, 1)
    assert update() == ["xfail cases/test_a.py::A.* if mode=pir", "xfail cases/test_i.py"]
    trial = run(both, 0, "--run-disabled")
    assert project.cell(case="B.test_x", mode="legacy")["when_run"] == "pass"
    assert "B.test_x" in trial.out

    project.write("cases/test_i.py", CASES.replace("self.check()", "pass"))
    run("A.test_x@pir B.test_x@pir", 1)
    assert project.cell(file="cases/test_a.py", case="A.test_y", mode="pir")["verdict"] == "xpass"
    assert project.cell(file="cases/test_a.py", case="B.test_x", mode="pir")["verdict"] == "fail"
    assert update() == ["xfail cases/test_a.py::*.test_x if mode=pir"]


def test_files_as_people_save_them_give_the_same_plan(project):
    project.program("cases/my tests/test_é", x="", y="")
    clean = "disable test_é::T.* if mode=pir # why\nmodes test_é pt pir\n"
    messy = (
        '\ufeffDISABLE\t"cases/my tests/test_é::T.*"\tIF Mode=PIR\t# why\r\n\r\n'
        "\tModes cases/my\\ tests/*  PT,Pir"
    )
    plans = []
    for text in (clean, messy):
        project.write("rules/a.rules", text.encode())
        plans.append(project.irmatrix("list", status=0).out)
    assert plans[0] == plans[1]
    assert "disabled" in plans[0] and "pt" in plans[0]
