import os
import pty
import subprocess
import sys

import pytest
from project import NEW, paddle_python, read_record


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["--mode", "pri"], "unknown mode 'pri'; did you mean"),
        (["--mode", ""], "unknown mode"),
        (["--to-static", "jit"], "unknown to-static mode"),
        (["--platform", "windos"], "did you mean 'windows'?"),
        (["--isolate", "module"], "file, class, case"),
        (["--timeout", "0"], "--timeout"),
        (["--timeout", "soon"], "soon"),
        (["-j0"], "-j takes"),
        (["--shard", "3/2"], "I/N"),
        (["--frobnicate"], "--help"),
        (["--paddle", "3.3.1; id"], "not a Paddle version"),
        (["--paddle", "3.3.1,3.3.1"], "LABEL=EXE"),
        (["--python", "no-such-python"], "no interpreter"),
        (["--python", sys.executable], "pip install paddlepaddle"),
        (["--rules", "bad.rules"], "bad.rules:2: unknown action 'seriall'; did you mean 'serial'?"),
        (["--rules", "absent.rules"], "absent.rules"),
        (["cases/test_b.py"], "did you mean cases/test_a.py?"),
        (["cases::T"], "use -k"),
        (["bad.rules"], "neither"),
        (["--failed"], "no record"),
    ],
)
def test_bad_usage_exits_2_with_the_cure_and_writes_nothing(project, arguments, told):
    project.cases("cases/test_a.py", a="pass")
    project.write("bad.rules", "#\nseriall test_a")
    assert told in project.run(*arguments, status=2).err
    assert not project.reports.exists()


def test_a_paddle_that_cannot_be_imported_stops_the_run(project):
    project.cases("cases/test_a.py", a="pass")
    project.write("rules/a.rules", "preload * no_such_helper")
    assert "No module named 'no_such_helper'" in project.run("--mode", "pir", status=2).err
    assert project.verdicts() == {"": "notrun"}


def test_selection(project):
    project.cases("cases/test_a.py", one="pass", one_more="pass", two="pass")
    project.cases("cases/sub/test_b.py", one="pass")
    project.cases("cases/helper.py", never="1 / 0")

    def listed(*arguments, **options):
        shown = project.irmatrix("list", "--mode", "pir", *arguments, status=0, **options).out
        return [line.split()[0].removeprefix("cases/") for line in shown.splitlines()]

    a, b = "test_a.py::T.test_", "sub/test_b.py::T.test_"
    assert listed("-k", "two", "-k", "*_one") == [b + "one", a + "one", a + "two"]
    assert listed("../test_a.py::T::test_one", "test_b.py::T", cwd="cases/sub") == [
        b + "one",
        a + "one",
    ]
    assert not project.reports.exists()

    project.write("cases/test_skips.py", "import unittest\nraise unittest.SkipTest('no device')")
    project.run("-k", "nothing", "--mode", "pir", status=5)
    (project.root / "empty").mkdir()
    project.run("empty", status=5)


def test_a_misspelt_case_is_an_error_though_the_rest_is_green(project):
    project.program("cases/test_a", one="")
    project.program("cases/sub/test_b", one="")
    typo = project.run("cases/test_a::T.test_on", "cases/sub", "--mode", "pir", status=2)
    assert "has no case 'T.test_on'" in typo.err


def test_the_record_and_labels(project):
    project.cases("cases/test_é.py", a="print('said')")
    project.run("--python", f"mine={paddle_python(NEW)}", "--mode", "pir", status=0)
    first, *_, last = read_record(project.reports)
    assert (first["type"], first["format"], last["type"], last["exit"]) == ("run", 1, "end", 0)
    cell = project.cell(file="cases/test_é.py", case="T.test_a", paddle="mine", mode="pir")
    assert (cell["to_static"], cell["verdict"], cell["message"]) == (None, "pass", "")
    assert cell["seconds"] > 0 and project.log(cell) == b"said\n"


def on_a_terminal(project, **env):
    ours, theirs = pty.openpty()
    process = project.start(
        "run", stdout=theirs, stderr=subprocess.DEVNULL, env={"TERM": "xterm", **env}
    )
    os.close(theirs)
    shown = b""
    try:
        while chunk := os.read(ours, 1 << 16):
            shown += chunk
    except OSError:
        os.close(ours)
    process.wait()
    return shown.decode()


def test_what_the_terminal_shows(project):
    project.cases(
        "cases/test_a.py",
        quiet="print('HIDDEN'); time.sleep(0.3)",
        loud="print('::error::SHOWN'); assert irmatrix.mode() == 'legacy'",
    )
    plain = project.run(status=1).out
    assert "\x1b" not in plain and "HIDDEN" not in plain and "  | ::error::SHOWN" in plain
    assert ["pass", "fail", "T.test_loud"] in [line.split() for line in plain.splitlines()]
    assert len({line.index("cases/") for line in plain.splitlines()[:4]}) == 1
    live = on_a_terminal(project)
    assert "\x1b[32m" in live and "RUNNING" in live
    assert "\x1b[32m" not in on_a_terminal(project, NO_COLOR="1")


def test_like_failures_are_told_once_and_sot_outside_pir_gets_its_cure(project):
    header = "def double(x): return x * 2"
    project.cases(
        "cases/test_a.py",
        header,
        a="print('\\033[1mLOUD'); paddle.jit.to_static(double)(paddle.ones([1]))",
    )
    shown = project.run("--mode", "legacy,pt", status=1).out
    assert shown.count("ERROR cases/test_a.py::T.test_a") == 2 and shown.count("  | LOUD") == 1
    project.write("rules/a.rules", shown.split("add the rule: ")[1].splitlines()[0])
    project.run("--mode", "legacy,pt", status=0)


def test_help_groups_the_options(project):
    groups = project.run("--help", status=0).out.split("\n\n")
    (flakes,) = [group for group in groups if group.startswith("Flaky cases:")]
    assert "--retries" in flakes and "--paddle" not in flakes
    assert "--retries" not in project.irmatrix("list", "-h", status=0).out
