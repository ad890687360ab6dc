import os
import re
import shutil
import subprocess
import time
from pathlib import Path

from junit_oracle import assert_junit_agrees
from project import CHECKOUT

STRESS = CHECKOUT / "harness/tests/stress"


def peak_kilobytes(process):
    peak = 0
    while process.poll() is None:
        for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
            if line.startswith("VmHWM"):
                peak = int(line.split()[1])
        time.sleep(0.05)
    return peak


def test_every_kind_of_fault_gets_its_verdict(project, tmp_path):
    shutil.copytree(STRESS, project.root, dirs_exist_ok=True)
    temporary = tmp_path / "tmp"
    temporary.mkdir()
    arguments = ["run", ".", "--mode", "default", "--timeout", "5"]
    with open(tmp_path / "out", "wb") as out:
        options = {"stdin": subprocess.PIPE, "stdout": out, "env": {"TMPDIR": str(temporary)}}
        with project.start(*arguments, **options) as process:
            peak = peak_kilobytes(process)
    assert process.returncode == 1

    rows = [line.split("\t") for line in (STRESS / "expected.tsv").read_text().splitlines()[1:]]
    expected = {(file, "" if case == "-" else case): verdict for file, case, verdict, _ in rows}
    assert project.verdicts("file", "case") == expected
    assert_junit_agrees(project)
    assert project.survivors() == []
    assert os.listdir(temporary) == []
    assert 0 < peak < 50 * 1024 or "sanitize" in str(process.args[0])

    shown = (tmp_path / "out").read_text()
    assert not set(shown) & set("\0\x1b\x07")
    for mark in ("last words before", "reason that follows", "reason given with", "in a subtest"):
        assert f"MARK {mark}" in shown

    flood = project.log(project.cell(case="OutputFlood.test_a_many_lines"))
    assert len(flood) < 300_000
    assert flood.startswith(b"x" * 63) and flood.endswith(b"x\n") and b"left out" in flood

    crash = project.cell(case="ADeaths.test_a_abort")
    assert "SIGABRT" in crash["message"] and "in test_a_abort" in crash["message"]
    assert "os.abort()" in (STRESS / "test_signals.py").read_text().splitlines()[crash["line"] - 1]
    hang = project.cell(case="SigtermIgnored.test_a_deaf")["message"]
    assert "5 s" in hang and "in test_a_deaf" in hang
    assert "sleep" in project.cell(case="Daemons.test_b_leaves_a_daemon_with_a_child")["note"]
    assert "leak" in project.cell(file="test_grandchild_pipe.py")["note"]


def test_each_printed_command_reruns_exactly_its_cell(project):
    names = re.findall(
        r'^add\((".*"), (True|False)\)', (STRESS / "test_odd_names.py").read_text(), re.M
    )
    listed = ", ".join(f"{{{name}, is_{good}}}" for name, good in names)
    project.compile(
        "it's a folder/test_odd",
        f"""
        static void is_True(void **state) {{}}
        static void is_False(void **state) {{ fail(); }}
        int main(void) {{
            struct CMUnitTest OddNames[] = {{{listed}}};
            return cmocka_run_group_tests(OddNames, 0, 0);
        }}""",
    )
    project.write("rules/a.rules", "")
    shown = project.run(".", "--mode", "pir", status=1, cwd="it's a folder").out
    red = sorted(case for case, verdict in project.verdicts().items() if verdict == "fail")
    commands = [line for line in shown.splitlines() if " run " in line and "--mode pir" in line]
    rerun = []
    for command in commands:
        assert project.shell(command, cwd="it's a folder").returncode == 1
        rerun += project.verdicts()
    assert sorted(rerun) == red and len(red) == 4
