import os
import shutil
import signal

import pytest
from project import wait_until


class Watching:
    def __init__(self, project):
        self.project = project
        self.output = project.root.parent / "watch.txt"
        with open(self.output, "wb") as out:
            self.process = project.start("watch", "--mode", "pir", stdout=out, stderr=out)
        try:
            self.wait_for("Watching", 1)
        except AssertionError:
            self.process.kill()
            raise

    def wait_for(self, word, count):
        wait_until(lambda: self.output.read_text().count(word) >= count, 60)

    def save(self, name, content, awaited="Watching"):
        """Saves as editors do, by renaming, and gives the verdicts of the run that follows."""
        count = self.output.read_text().count(awaited)
        path = self.project.root / name
        draft = self.project.write(name + "~", content)
        if path.exists():  # so that cached bytecode still looks fresh
            os.utime(draft, ns=(path.stat().st_atime_ns, path.stat().st_mtime_ns))
        draft.rename(path)
        self.wait_for(awaited, count + 1)
        return self.rerun()

    def rerun(self):
        cells = self.project.cells()
        return {cell["case"]: cell["verdict"] for cell in cells if not cell.get("reused")}


def test_a_save_reruns_what_it_affects_and_never_stale_code(project):
    project.write("lib/helper.py", "VALUE = 1")
    project.write("lib/warm.py", "VALUE = 1")
    project.write("cases/data.txt", "1")
    project.cases("cases/test_a.py", "import helper", a="assert helper.VALUE == 1")
    project.cases(
        "cases/test_b.py",
        b="open('scratch.py', 'w').close(); assert open('data.txt').read() == '1'",
    )
    project.cases("cases/test_c.py", "import warm", c="assert warm.VALUE == 1")
    rules = "path * lib\npreload test_c warm\n"
    project.write("rules/a.rules", rules)
    watching = Watching(project)
    try:
        assert project.verdicts() == dict.fromkeys(["T.test_a", "T.test_b", "T.test_c"], "pass")
        assert watching.save("lib/helper.py", "VALUE = 2") == {"T.test_a": "fail"}
        assert watching.save("cases/data.txt", "2") == {"T.test_b": "fail"}
        assert project.verdicts() == {"T.test_a": "fail", "T.test_b": "fail", "T.test_c": "pass"}
        assert "2 red: cases/test_a.py, cases/test_b.py" in watching.output.read_text()
        assert watching.save("lib/helper.py", "VALUE = (") == {"": "error"}
        assert watching.save("lib/helper.py", "VALUE = 1") == {"T.test_a": "pass"}
        assert watching.save("cases/new/test_d.py", "def test_d(): pass") == {"test_d": "pass"}
        assert watching.save("lib/warm.py", "VALUE = 2")["T.test_c"] == "fail"
        watching.save("rules/a.rules", rules + "xfial test_c", awaited="did you mean 'xfail'")
        assert watching.save("rules/a.rules", rules + "xfail test_c")["T.test_c"] == "xfail"
        assert watching.output.read_text().count("Watching") == 8
    finally:
        watching.process.send_signal(signal.SIGINT)
    assert watching.process.wait() == 130
    assert project.survivors() == []


def test_a_file_that_crashed_is_rerun_when_what_it_read_changes(project):
    project.write("lib/helper.py", "import os\nos.abort()")
    project.cases("cases/test_a.py", "import helper", a="pass")
    project.write("rules/a.rules", "path * lib")
    watching = Watching(project)
    try:
        assert project.verdicts() == {"": "crash"}
        assert watching.save("lib/helper.py", "") == {"T.test_a": "pass"}
    finally:
        watching.process.send_signal(signal.SIGINT)
    assert watching.process.wait() == 130


@pytest.mark.parametrize("how", ["moved", "removed"])
def test_a_folder_that_is_replaced_is_still_watched(project, how):
    project.cases("cases/inner/test_a.py", a="pass")
    watching = Watching(project)
    try:
        kept = shutil.copytree(project.root / "cases", project.root.parent / "kept")
        if how == "moved":
            (project.root / "cases").rename(project.root.parent / "old")
        else:
            shutil.rmtree(project.root / "cases")
        watching.wait_for("Waiting", 1)
        shutil.copytree(kept, project.root / "cases")
        watching.wait_for("Watching", 2)
        project.cases("cases/inner/test_a.py", a="assert 0")
        watching.wait_for("1 red", 1)
    finally:
        watching.process.send_signal(signal.SIGINT)
    assert watching.process.wait() == 130


def test_a_folder_that_goes_during_a_run_is_missed(project):
    project.cases("cases/test_a.py", a="pass")
    watching = Watching(project)
    try:
        project.cases("cases/test_a.py", a="open('../begun', 'w'); time.sleep(1)")
        wait_until((project.root / "begun").exists)
        (project.root / "cases").rename(project.root.parent / "old")
        watching.wait_for("Waiting", 1)
    finally:
        watching.process.send_signal(signal.SIGINT)
    assert watching.process.wait() == 130


def test_what_native_code_reads_and_run_in_imports_is_watched(project):
    project.write("lib/late.py", "VALUE = 1")
    project.write("data/weights", "1")
    project.write("rules/a.rules", "path * lib")
    project.cases(
        "cases/test_a.py",
        "def f(): import late; return late.VALUE",
        a="assert irmatrix.run_in(f) == 1",
    )
    project.cases(
        "cases/test_b.py",
        "import ctypes",
        b="assert ctypes.CDLL(None).fopen(b'../data/weights', b'r')",
    )
    watching = Watching(project)
    try:
        assert watching.save("lib/late.py", "VALUE = 2") == {"T.test_a": "fail"}
        assert watching.save("data/weights", "2") == {"T.test_b": "pass"}
    finally:
        watching.process.send_signal(signal.SIGINT)
    assert watching.process.wait() == 130
