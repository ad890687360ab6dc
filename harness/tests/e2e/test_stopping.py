"""The runner's own end, and the death of the processes that serve it."""

import os
import resource
import signal
import subprocess
import time

import pytest
from project import read_record, wait_until

STUCK = (
    "signal.signal(signal.SIGTERM, signal.SIG_IGN); "
    "os.system('setsid sleep 100 & touch ../stuck'); time.sleep(100)"
)


def start_stuck_run(project, **options):
    project.cases(
        "cases/test_a.py", "# the longer file goes first" * 9, a="pass", b=STUCK, c="pass"
    )
    project.cases("cases/test_b.py", a="pass")
    process = project.start("run", "-j1", "--mode", "pir", start_new_session=True, **options)
    wait_until((project.root / "stuck").exists)
    return process


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_marks_the_rest_notrun_and_writes_the_reports(project, number):
    process = start_stuck_run(project)
    os.killpg(process.pid, number)
    process.communicate()
    assert process.returncode == read_record(project.reports)[-1]["exit"] == 128 + number
    assert project.verdicts() == {
        "T.test_a": "pass",
        "T.test_b": "notrun",
        "T.test_c": "notrun",
        "": "notrun",
    }
    assert (project.reports / "index.html").exists() and (project.reports / "junit.xml").exists()
    assert project.survivors() == []


def test_a_killed_runner_leaves_a_record_and_no_process(project, tmp_path):
    project.program("earlier", a="")
    project.run("earlier", "--mode", "legacy", status=0)
    (tmp_path / "tmp").mkdir()
    process = start_stuck_run(project, env={"TMPDIR": str(tmp_path / "tmp")})
    assert "another irmatrix is using" in project.run(status=2).err
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    wait_until(lambda: not project.survivors(), 20)
    assert project.verdicts() == {"T.test_a": "pass"}
    assert "end" not in [line["type"] for line in read_record(project.reports)]
    assert not (project.reports / "junit.xml").exists()
    assert os.listdir(tmp_path / "tmp") == []
    assert project.irmatrix("report").status != 0


def test_a_reaper_or_fork_server_that_dies_is_replaced(project):
    grandparent = "int(open(f'/proc/{os.getppid()}/stat').read().split()[3])"
    bodies = {
        "a": f"os.kill({grandparent}, 9)",
        "b": "os.system('setsid sleep 100 &'); os.kill(os.getppid(), 9)",
        "c": "os.kill(os.getppid(), 9); time.sleep(0.1); os._exit(4)",
        "d": "pass",
    }
    for size, (name, body) in enumerate(reversed(bodies.items())):
        project.cases(f"cases/test_{name}.py", "#" * 200 * size, **{name: body})
    project.run("-j1", "--mode", "pir", status=1)
    assert list(project.verdicts().values()) == ["pass", "pass", "crash", "pass"]
    assert "status 4" in project.cell(case="T.test_c")["message"]
    assert "sleep" in project.cell(case="T.test_b")["note"]
    assert project.survivors() == []


def test_a_full_disk_is_an_error(project):
    project.program("cases/test_a", **{f"n{i}": 'printf("%9000d", 0);' for i in range(40)})
    project.reports.mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=64k", "small", project.reports]
    ).returncode:
        pytest.skip("needs the right to mount")
    try:
        outcome = project.run("--mode", "pir", status=2)
    finally:
        subprocess.run(["umount", project.reports], check=True)
    assert "No space left on device" in outcome.err and "GREEN" not in outcome.out


def test_any_output_that_cannot_be_written_is_an_error(project):
    source = """
        static void passes(void **state) {}
        int main(void) {
            struct CMUnitTest all[] = {cmocka_unit_test(passes)};
            return cmocka_run_group_tests(all, 0, 0);
        }"""
    project.compile("cases/program", source)
    assert "cannot make the folder" in project.run("--out", "cases/program/out", status=2).err

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))

    outcome = project.run(preexec_fn=limit_files, status=2)
    assert "index.html" in outcome.err and "GREEN" not in outcome.out
    assert read_record(project.reports)[-1]["exit"] == 2

    def limit_the_record():
        resource.setrlimit(resource.RLIMIT_FSIZE, (700, 700))

    assert (
        "results.jsonl" in project.run("--repeat", "9", preexec_fn=limit_the_record, status=2).err
    )
    assert read_record(project.reports)[0]["type"] == "run"  # and no line is cut short

    project.write("mine/logs/precious.txt", "keep")
    assert "not from an irmatrix run" in project.run("--out", "mine", status=2).err
    assert (project.root / "mine/logs/precious.txt").exists()


def test_a_paused_runner_does_not_time_its_children_out(project):
    project.cases("cases/test_a.py", a="open('../begun', 'w').close(); time.sleep(0.5)", b="pass")
    process = project.start("run", "--mode", "pir", "--timeout", "3")
    wait_until((project.root / "begun").exists)
    process.send_signal(signal.SIGSTOP)
    time.sleep(4)
    process.send_signal(signal.SIGCONT)
    process.communicate()
    assert project.verdicts() == {"T.test_a": "pass", "T.test_b": "pass"}


def test_a_closed_pipe_stops_the_run_and_leaves_its_reports(project):
    project.program("cases/test_a", **{f"n{i}": "usleep(100000);" for i in range(100)})
    with project.start("run", "--mode", "pir") as process:
        process.stdout.readline()
        process.stdout.close()
    assert process.returncode == 141
    assert "notrun" in project.verdicts().values()
    assert '"exit":141' in (project.reports / "results.jsonl").read_text()
    assert (project.reports / "junit.xml").exists() and (project.reports / "index.html").exists()


def test_failed_finishes_what_a_killed_run_left(project):
    hang = 'if (access("began", F_OK) && fopen("began", "w")) sleep(100);'
    project.program("cases/test_a", a="", b=hang, c="fail();", other="fail();")
    with project.start("run", "-j1", "--mode", "pir", "-k", "T.test_?") as process:
        wait_until((project.root / "cases/began").exists)
        process.kill()
    wait_until(lambda: not project.survivors())
    project.run("--failed", status=1)
    assert project.verdicts() == {"T.test_a": "pass", "T.test_b": "pass", "T.test_c": "fail"}
