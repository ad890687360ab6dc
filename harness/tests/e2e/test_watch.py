import itertools
import os
import shutil
import signal
import textwrap
import threading
from contextlib import contextmanager

from project import wait_until


class Watching:
    def __init__(self, project):
        self.project = project
        self.output = project.root.parent / "watch.txt"
        with open(self.output, "wb") as out:
            self.process = project.start("watch", "--mode", "pir", stdout=out, stderr=out)

    def wait_for(self, word, count):
        wait_until(lambda: self.output.read_text().count(word) >= count, 60)

    @contextmanager
    def until(self, word):
        count = self.output.read_text().count(word)
        yield
        self.wait_for(word, count + 1)

    def save(self, name, content, awaited="Watching"):
        """Saves as editors do, by renaming, and gives the verdicts of the run that follows."""
        path = self.project.root / name
        draft = self.project.write(name + "~", content)
        if path.exists():  # so that cached bytecode still looks fresh
            os.utime(draft, ns=(path.stat().st_atime_ns, path.stat().st_mtime_ns))
        with self.until(awaited):
            draft.rename(path)
        return self.rerun()

    def rerun(self):
        cells = self.project.cells()
        return {cell["case"]: cell["verdict"] for cell in cells if not cell.get("reused")}


@contextmanager
def watch(project):
    watching = Watching(project)
    try:
        watching.wait_for("Watching", 1)
        yield watching
    finally:
        watching.process.send_signal(signal.SIGINT)
    assert watching.process.wait() == 130
    assert project.survivors() == []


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
    with watch(project) as watching:
        assert project.verdicts() == dict.fromkeys(["T.test_a", "T.test_b", "T.test_c"], "pass")
        assert watching.save("lib/helper.py", "VALUE = 2") == {"T.test_a": "fail"}
        assert watching.save("cases/data.txt", "2") == {"T.test_b": "fail"}
        assert project.verdicts() == {"T.test_a": "fail", "T.test_b": "fail", "T.test_c": "pass"}
        assert "2 red: cases/test_a.py, cases/test_b.py" in watching.output.read_text()
        assert watching.save("lib/helper.py", "VALUE = (") == {"": "error"}
        unused = "VALUE = 1\ndef unused():\n    return "
        assert watching.save("lib/helper.py", unused + "return") == {"": "error"}
        assert watching.save("lib/helper.py", unused) == {"T.test_a": "pass"}
        assert watching.save("cases/new/test_d.py", "def test_d(): pass") == {"test_d": "pass"}
        assert watching.save("lib/warm.py", "VALUE = 2")["T.test_c"] == "fail"
        watching.save("rules/a.rules", rules + "xfial test_c", awaited="did you mean 'xfail'")
        assert watching.save("rules/a.rules", rules + "xfail test_c")["T.test_c"] == "xfail"
        assert watching.output.read_text().count("Watching") == 9


def test_what_a_crash_native_code_and_run_in_read_is_watched(project):
    project.write("lib/helper.py", "import os\nos.abort()")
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
    project.cases("cases/test_c.py", "import helper", c="pass")
    with watch(project) as watching:
        assert project.verdicts() == {"T.test_a": "pass", "T.test_b": "pass", "": "crash"}
        assert watching.save("lib/helper.py", "") == {"T.test_c": "pass"}
        assert watching.save("lib/late.py", "VALUE = 2") == {"T.test_a": "fail"}
        assert watching.save("data/weights", "2") == {"T.test_b": "pass"}


def test_a_folder_that_is_replaced_is_still_watched_and_one_that_goes_is_missed(project):
    cases, beside = project.root / "cases", project.root.parent
    project.cases("cases/inner/test_a.py", a="pass")
    shutil.copytree(cases, beside / "kept")
    os.mkfifo(project.root / "gate")
    with watch(project) as watching:
        for remove in (lambda: cases.rename(beside / "old"), lambda: shutil.rmtree(cases)):
            with watching.until("Waiting"):
                remove()
            with watching.until("Watching 1 file; 0 red"):
                shutil.copytree(beside / "kept", cases)
            with watching.until("1 red"):
                project.cases("cases/inner/test_a.py", a="assert 0")
        project.cases("cases/inner/test_a.py", a="open('../../gate').read()")
        with watching.until("Waiting"), open(project.root / "gate", "w"):
            cases.rename(beside / "gone during a run")


def test_a_save_during_a_run_sets_off_another(project):
    project.write("settings/rate", "1")
    os.mkfifo(project.root / "gate")
    wait = "rate == '1' and os.path.exists('../gate') and open('../gate').read()"
    body = f"rate = open('../settings/rate').read(); {wait}; open(f'{{time.time()}}.log', 'w')"
    project.cases("cases/test_a.py", a=f"{body}; os.listdir(); assert rate == '1'")
    watching = Watching(project)
    with open(project.root / "gate", "w"):
        project.write("settings/rate", "2")
    watching.wait_for("1 red", 1)
    watching.process.send_signal(signal.SIGINT)
    assert watching.process.wait() == 130


def test_a_shared_import_is_made_again_for_any_of_its_inputs(project):
    package = """
        import importlib, os, pkgutil
        for one in pkgutil.iter_modules(__path__):
            importlib.import_module(f"zoo.{one.name}")
        assert not os.path.exists(f"{__path__[0]}/../stop") and not importlib.util.find_spec("old")
    """
    project.write("cases/zoo/__init__.py", "import importlib.util\n" + textwrap.dedent(package))
    for name in "ab":
        project.cases(f"cases/test_{name}.py", "import zoo", **{name: "pass"})
    with watch(project) as watching:
        for name in ("zoo/new.py", "stop", "old.py"):
            with watching.until("; 2 red"):
                path = project.write(f"cases/{name}", "raise ValueError")
            with watching.until("; 0 red"):
                path.unlink()


def test_another_link_to_an_installed_file_is_no_change_but_a_write_is(project, tmp_path):
    """uv makes such links for each new environment."""
    package = tmp_path / "site-packages/installed.py"
    (package.parent / "__pycache__").mkdir(parents=True)
    package.write_text("VALUE = 1")
    project.write("rules/a.rules", f"path * {package.parent}")
    project.cases("cases/test_a.py", "import installed", a="assert installed.VALUE == 1")
    project.cases("cases/test_b.py", b="pass")
    stop = threading.Event()

    def link_again_and_again():
        for number in itertools.count():
            os.link(package, tmp_path / f"link-{number}")
            if stop.wait(0.05):
                return

    linker = threading.Thread(target=link_again_and_again, daemon=True)
    linker.start()
    with watch(project) as watching:
        stop.set()
        assert watching.save("cases/test_b.py", "def test_b(): pass") == {"test_b": "pass"}
        with watching.until("Watching"):
            package.write_text("VALUE = 2")
        assert project.verdicts()["T.test_a"] == "fail"
