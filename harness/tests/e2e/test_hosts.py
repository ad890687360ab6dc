import subprocess

import network
import pytest
from project import IRMATRIX, environment, wait_until


@pytest.fixture
def suite(project, tmp_path):
    """Six files, of which the first is Python. While `hold` exists, a program on host 1 waits."""
    project.cases("cases/test_0.py", a="print('on', os.getenv('TEST_HOST'))", b="assert 0")
    visit = f"""
        const char *host = getenv("TEST_HOST") ? getenv("TEST_HOST") : "none";
        printf("on %s\\n", host);
        if (*host == '1' && !access("{tmp_path}/hold", F_OK) && fopen("{tmp_path}/held", "w"))
            sleep(100);
    """
    for index in range(1, 6):
        project.program(f"cases/test_{index}", a=visit, b=f"assert_true({index} % 3);")
    project.write("rules/a.rules", "modes * pir\nxfail test_0::*b")
    project.run(status=1)
    return project.verdicts("file", "case", "paddle", "mode")


def hosts_used(project):
    return {project.log(cell).split()[-1] for cell in project.cells() if cell["case"] == "T.test_a"}


@pytest.mark.skipif(not network.can_make_namespaces(), reason="needs root for network namespaces")
@pytest.mark.slow
def test_three_hosts_give_the_same_cells_as_one_even_if_one_is_cut_off(project, suite, tmp_path):
    with network.hosts(3, tmp_path / "hosts", hidden=project.root) as net:
        project.write("hosts.txt", "\ufeff# test hosts\r\n\r\n" + "\r\n".join(net.logins))
        command = [*net.inside, IRMATRIX, "run", project.root / "cases", "--hosts", "hosts.txt"]

        def start():
            (project.reports / "timings.jsonl").unlink()
            return subprocess.Popen(command, cwd=project.root, env=environment())

        assert start().wait(300) == 1
        assert project.verdicts("file", "case", "paddle", "mode") == suite
        assert hosts_used(project) == {b"0", b"1", b"2"}

        (tmp_path / "hold").touch()
        process = start()
        wait_until((tmp_path / "held").exists)
        net.cut_off(1)
        assert process.wait(300) == 1
        assert project.verdicts("file", "case", "paddle", "mode") == suite
        assert hosts_used(project) == {b"0", b"2"}


def test_this_machine_as_a_host(project, suite):
    project.write("hosts.txt", ":\n:\n")
    shown = project.run(".", "--hosts=../hosts.txt", cwd="cases", status=1).out
    assert project.verdicts("file", "case", "paddle", "mode") == suite
    assert f"{IRMATRIX} run test_3::T.test_b --mode pir" in shown
    assert sorted(path.name for path in project.reports.glob(".*")) == []


@pytest.mark.parametrize(
    ("text", "told"),
    [("# none\n", "names no host"), (":\nalpha beta\n", "hosts.txt:2:"), ("a,b", "hosts.txt:1:")],
)
def test_a_bad_hosts_file(project, text, told):
    project.cases("cases/test_a.py", a="pass")
    project.write("hosts.txt", text)
    assert told in project.run("--hosts", "hosts.txt", status=2).err
