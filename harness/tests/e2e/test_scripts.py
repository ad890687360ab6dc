"""Scripts, notebooks and commands as cases."""

import json
import sys

from shared_run import SharedRun

PIR = ("--mode", "pir")

plain = SharedRun(*PIR)
with_ipython = SharedRun(
    *PIR, "--with", "matplotlib", "--with", "ipython", env={"MPLBACKEND": "TkAgg"}
)
with_old_ipython = SharedRun(*PIR, "--with", "ipython==8.18.1")


def notebook(*sources, **metadata):
    cells = [{"cell_type": "markdown", "metadata": {}, "source": ["# Title"]}]
    for source in sources:
        lines = source.splitlines(keepends=True)
        cells.append({"cell_type": "code", "metadata": metadata, "outputs": [], "source": lines})
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}, indent=1).encode()


SCRIPTS = {
    "arguments": ("pass", "assert __name__ == '__main__' and sys.argv[1:] == ['-n', 'a b']"),
    "zero": ("pass", "sys.exit(0)"),
    "at_once": ("pass", "os._exit(0)"),
    "pickles": ("pass", "class A: pass\n__import__('pickle').dumps(A())"),
    "open_file": ("pass", "kept = open('kept', 'w')\nkept.write('x')"),
    "three": ("fail", "sys.exit(3)"),
    "three_at_once": ("fail", "os._exit(3)"),
    "at_exit": ("fail", "__import__('atexit').register(os._exit, 1)"),
    "raises": ("fail", "import paddle\npaddle.absent"),
    "aborts": ("crash", "os.abort()"),
    "hangs": ("timeout", "__import__('time').sleep(60)"),
    "test_named": ("pass", "def test_a(): assert 0"),
}


@plain.part(status=1)
def examples(project):
    for name, (_, source) in SCRIPTS.items():
        project.write(f"examples/{name}.py", "import os, sys\n" + source)
    project.write("rules/a.rules", 'script examples/* -n "a b"\ntimeout hangs 1\nscript absent.py')


def test_a_script_s_exit_status_is_its_verdict(examples):
    assert "'absent.py' matches no file" in examples.outcome.err
    assert examples.verdicts("file") == {f"examples/{k}.py": v[0] for k, v in SCRIPTS.items()}
    raised = examples.cell(file="examples/raises.py")
    assert raised["message"].startswith("AttributeError") and raised["line"] == 3
    assert (examples.root / "examples/kept").read_text() == "x"


@plain.part(status=1)
def notebooks(project):
    static = "@paddle.jit.to_static(full_graph=True)\ndef f(x):\n    return x + 1\n"
    good = (
        "import asyncio, paddle\n" + static,
        "await asyncio.sleep(0)\ndisplay(f(paddle.ones([1])))",
    )
    project.write("docs/good.ipynb", b"\xef\xbb\xbf" + notebook(*good).replace(b"\n", b"\r\n"))
    project.write("docs/bad.ipynb", notebook("x = 0", "y = 1\ny / x", "open('ran', 'w')"))
    project.write("docs/allowed.ipynb", notebook("1 / 0", tags=["raises-exception"]))
    project.write("docs/empty.ipynb", notebook())
    project.write("docs/cut.ipynb", notebook("pass")[:50])
    project.write("rules/b.rules", "notebook docs/*.ipynb")


def test_a_notebook_s_failure_names_its_cell(notebooks):
    cells = {cell["file"][5:-6]: cell for cell in notebooks.cells()}
    assert {name: cell["verdict"] for name, cell in cells.items()} == {
        **dict.fromkeys(["good", "allowed"], "pass"),
        **dict.fromkeys(["empty", "cut"], "error"),
        "bad": "fail",
    }
    assert "in cell 3" in cells["bad"]["message"] and not (notebooks.root / "docs/ran").exists()
    lines = (notebooks.root / "docs/bad.ipynb").read_text().splitlines()
    assert "y / x" in lines[cells["bad"]["line"] - 1]


@with_ipython.part(status=1)
def figures(project):
    plot = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()\n"
    project.write("plot.py", plot + "assert plt.get_backend().lower() == 'agg'")
    project.write(
        "a.ipynb", notebook("%matplotlib inline\n" + plot, "a = !echo hi", "%time b = a", "b[0]")
    )
    project.write("b.ipynb", notebook("%%time\n1 / 0"))
    project.write("rules/a.rules", "script plot.py\nnotebook a.ipynb\nnotebook b.ipynb")


def test_magics_and_figures_do_not_block(figures):
    assert figures.verdicts("file") == {"plot.py": "pass", "a.ipynb": "pass", "b.ipynb": "fail"}


FAILING_MAGICS = {
    "time": ("%%time\n1 / 0", "ZeroDivisionError"),
    "capture": ("%%capture\n1 / 0", "ZeroDivisionError"),
    "syntax": ("%%capture\n1 +", "SyntaxError"),
    "run": ("%run broken.py", "ZeroDivisionError"),
    "exit": ("%run quits.py", "SystemExit"),
}


def write_magics(project):
    project.write("broken.py", "1 / 0")
    project.write("quits.py", "raise SystemExit(3)")
    project.write("ends.py", "raise SystemExit(0)")
    for name, (source, _) in FAILING_MAGICS.items():
        project.write(f"{name}.ipynb", notebook("a = 1", source))
    project.write("below/near.py", "")
    jupyter = ["cd below", "pwd", "import near", " a = 1\n b = 2", ">>> a + b", "assert _ == 3"]
    project.write("jupyter.ipynb", notebook(*jupyter))
    project.write("late.ipynb", notebook("\n  \n%time a = 0\n1 / a  # here"))
    project.write("fine.ipynb", notebook("%%capture\na = 1", "%run ends.py", "assert a == 1"))
    project.write("rules/magics.rules", "notebook *")


@with_ipython.part(status=1)
def magics(project):
    write_magics(project)


@with_old_ipython.part(status=1)
def old_magics(project):
    write_magics(project)


def test_an_error_that_a_magic_only_shows_fails_the_notebook(magics, old_magics):
    for project in (magics, old_magics):
        assert project.cell(file="fine.ipynb")["verdict"] == "pass"
        for name, (_, error) in FAILING_MAGICS.items():
            cell = project.cell(file=f"{name}.ipynb")
            assert cell["verdict"] == "fail", name
            assert error in cell["message"] and "in cell 3" in cell["message"]
            assert cell["site"]["file"] in (f"{name}.ipynb", "broken.py", "quits.py")


def test_cells_are_read_as_in_jupyter(magics, old_magics):
    for project in (magics, old_magics):
        assert project.cell(file="jupyter.ipynb")["verdict"] == "pass"
        late = project.cell(file="late.ipynb")
        assert "# here" in (project.root / "late.ipynb").read_text().split("\n")[late["line"] - 1]
        assert "IPython" not in late["message"]


def test_a_notebook_keeps_its_folder_and_its_column_s_packages(project):
    project.write("docs/data.csv", "1")
    project.write("docs/a.ipynb", notebook("open('data.csv')", "pass"))
    site = f"active/lib/python3.{sys.version_info.minor}/site-packages"
    project.write(f"../{site}/only_active.py", "")
    project.write("docs/b.ipynb", notebook("import only_active"))
    project.irmatrix("init", status=0)
    project.write("rules/z.rules", "notebook docs/*.ipynb")
    env = {"VIRTUAL_ENV": str(project.root.parent / "active")}
    project.run(*PIR, "--with", "ipython", env=env, status=1)
    assert project.verdicts("file") == {"docs/a.ipynb": "pass", "docs/b.ipynb": "fail"}
    project.write("rules/z.rules", "notebook docs/a.ipynb\ncwd * root")
    project.run(*PIR, status=1)
    assert "add the rule: cwd *.ipynb file" in project.cell()["message"]


def test_a_command_gets_its_column(project):
    project.write(
        "tools/train.py", "import paddle\nassert paddle.framework.use_pir_api(), 'old IR'"
    )
    project.write(
        "rules/a.rules",
        """
        command train  {python} tools/train.py
        command shell  sh -c "python -c 'import paddle' && exit $CODE"  if mode=pir
        command absent  no-such-program  if mode=pir
        command killed  sh -c "kill -SEGV $$"  if mode=pir
        command hangs  sleep 60  if mode=pir
        env shell CODE=7
        timeout hangs 1
        """,
    )
    project.irmatrix("rules", "check", "--strict", status=0)
    project.run(".", status=1)
    assert project.verdicts("file", "mode") == {
        ("train", "legacy"): "fail",
        ("train", "pir"): "pass",
        ("shell", "pir"): "fail",
        ("absent", "pir"): "error",
        ("killed", "pir"): "crash",
        ("hangs", "pir"): "timeout",
    }
    assert project.cell(file="train", mode="legacy")["message"].startswith("AssertionError: old IR")
    assert "status 7" in project.cell(file="shell")["message"]
    project.irmatrix("rules", "update", status=0)
    project.run("train", "shell", cwd="tools", status=0)
    project.run("tools", status=5)
    assert not project.survivors()


def test_each_kind_is_measured(project):
    project.write("lib.py", "".join(f"def {name}():\n    return 1\n" for name in "abcd"))
    project.write("script.py", "import lib\nlib.a()")
    project.write("book.ipynb", notebook("import lib\nlib.b()"))
    project.write(
        "rules/a.rules", 'script script\nnotebook *\ncommand c {python} -c "import lib; lib.c()"'
    )
    project.run(*PIR, "--cover", "lib.py", status=0)
    lines = set((project.reports / "coverage.info").read_text().splitlines())
    assert {"DA:2,1", "DA:4,1", "DA:6,1", "DA:8,0"} <= lines
