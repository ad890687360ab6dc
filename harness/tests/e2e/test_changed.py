"""`run --changed` runs what a change can affect, and never carries a stale green over."""

import os
import random
import re
import shutil
import signal
import sqlite3

import pytest
from project import NEW, OLD, OLD_HAS_SOT, Project, read_cells, read_record, wait_until

LIBRARY = '''
import functools

LIMIT = 3


class Box:
    SIZE = 2

    def area(self):
        return self.SIZE**2

    def unused(self):
        return "box"


def traced(function):
    @functools.wraps(function)
    def wrapper(*args):
        return function(*args) + 0

    return wrapper


@traced
def one():
    """Gives one."""
    return 1


def two(x=2): return x


def scaled(x):
    return x * 5


def never():
    return None
'''


def by_stem(reasons):
    return {path.rpartition("test_")[2].removesuffix(".py"): why for path, why in reasons.items()}


def changed(project, *options, status=0, **more):
    """Why each file ran, by its stem."""
    project.run("--changed", "--mode", "pir", *options, status=status, **more)
    reasons = read_record(project.reports)[0]["changed"]
    for cell in project.cells():
        assert cell.get("reused", False) == (cell["file"] not in reasons)
    return by_stem(reasons)


def reasons_to_run(project, *options, **more):
    """The same from a copy of the store, in a run that is stopped once it has chosen its files."""
    out = project.root.parent / "trial"
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir()
    shutil.copy(project.reports / "store.sqlite", out)
    record = out / "results.jsonl"
    with project.start("run", "--changed", "--out", out, *options, **more) as process:
        wait_until(lambda: record.exists() and b"\n" in record.read_bytes())
        process.send_signal(signal.SIGINT)
        process.communicate()
    return by_stem(read_record(out)[0]["changed"])


def would_run(project, *options, **more):
    return reasons_to_run(project, *options, **more).keys()


def edit(project, name, old, new):
    """Keeps the file's time, so that only its content tells."""
    path = project.root / name
    status, text = path.stat(), path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def with_library(project, library="shop", **bodies):
    """A copy of LIBRARY for each kind of edit lets one run try them all."""
    project.write(f"lib/{library}.py", LIBRARY)
    project.write("rules/a.rules", "path * lib\n")
    for name, body in bodies.items():
        project.cases(f"cases/test_{name}.py", f"import {library} as shop", a=body)


def red_files(project):
    return {
        cell["file"][len("cases/test_") : -3]
        for cell in project.cells()
        if cell["verdict"] != "pass"
    }


def test_a_file_depends_on_the_functions_that_it_ran(project):
    bodies = {
        "one": "assert shop.one() == 1",
        "two": "assert shop.two() == 2",
        "box": "assert shop.Box().area() == 4",
    }
    edits = {
        "unused": ('return "box"', 'size = 1\n        return "crate"'),
        "wrapper": ("+ 0", "+ 1"),
        "inline": (": return x\n", ": return 2\n"),
        "outside": ("SIZE = 2", "SIZE = 3"),
        "broken": ("return None", "return return"),
    }

    def files(library, *names):
        return {f"{loader}_{library}_{name}" for loader in ("ut", "py") for name in names or bodies}

    for library in edits:
        with_library(project, library, **{name: bodies[name[-3:]] for name in files(library)})
    project.write("rules/b.rules", "loader test_ut_* unittest\nloader test_py_* pytest")
    project.run("--mode", "pir", status=0)
    assert changed(project) == {} and len(project.cells()) == 30

    for library, (old, new) in edits.items():
        edit(project, f"lib/{library}.py", old, new)
    project.cases("cases/test_new.py", a="pass")
    reasons = changed(project, status=1)
    assert reasons.pop("new") == "the store does not know it"
    for name in files("wrapper", "one"):
        assert reasons.pop(name) == "lib/wrapper.py changed in traced.wrapper"
    assert reasons.keys() == files("inline", "two") | files("outside") | files("broken")

    red = files("wrapper", "one") | files("outside", "box") | files("broken")
    assert red_files(project) == red
    assert reasons_to_run(project, "--mode", "pir") == dict.fromkeys(red, "it was red")


@pytest.mark.parametrize("paddle", [OLD, NEW] if OLD_HAS_SOT else [NEW])
def test_a_function_that_is_converted_or_runs_elsewhere_counts_as_run(project, paddle):
    converted = (
        "assert int(paddle.jit.to_static(shop.scaled, full_graph={})(paddle.ones([1]))[0]) == 5"
    )
    bodies = dict(
        ast=converted.format(True),
        sot=converted.format(False),
        sot_inner="f = paddle.jit.to_static(lambda x: shop.scaled(x), "
        "full_graph=False); f(paddle.ones([1]))",
        source="import inspect; assert '5' in inspect.getsource(shop.scaled)",
        thread="import threading; t = threading.Thread(target=shop.scaled, "
        "args=[1]); t.start(); t.join()",
        fork="import multiprocessing as m; p = m.Process(target=shop.scaled, "
        "args=[1]); p.start(); p.join()",
        pool="import multiprocessing as m; p = m.Pool(1); p.map(shop.scaled, [1]); p.terminate()",
        child="import subprocess; subprocess.run([sys.executable, "
        "'-c', 'import shop'], check=True)",
        run_in="irmatrix.run_in(shop.scaled, 1)",
        later="os.system('true'); shop.scaled(1)",
    )
    with_library(project, **bodies, other="shop.one()")
    options = ["--paddle", paddle, "--mode", "pir" if paddle == NEW else "default"]
    project.run(*options, status=0)
    edit(project, "lib/shop.py", "return None", "return False")
    assert would_run(project, *options) <= {"pool", "child"}
    edit(project, "lib/shop.py", "x * 5", "5 * x")
    assert would_run(project, *options) == bodies.keys()


def test_functions_that_run_while_the_log_is_off_and_docstrings(project):
    """The tracer's log is off during an import and a fork."""
    hooks = """
        import os
        from importlib.machinery import SourceFileLoader

        STATE = {}

        def renew():
            STATE["seed"] = 1

        os.register_at_fork(after_in_child=renew)
        child = os.fork()
        os._exit(STATE["seed"]) if child == 0 else STATE.update(seed=os.waitpid(child, 0)[1] >> 8)

        class Loader(SourceFileLoader):
            def source_to_code(self, data, path):
                return compile(data.replace(b"ONE", b"1"), path, "exec")
        """
    project.write("lib/hooks.py", hooks)
    project.write("lib/template.txt", "value = ONE")
    with_library(project, reader="assert 'one' in shop.one.__doc__", other="shop.two()")
    for name in "ab":
        project.cases(f"cases/test_{name}.py", "import hooks", a="assert hooks.STATE['seed'] == 1")
    code = f"hooks.Loader('template', {str(project.root / 'lib/template.txt')!r})"
    project.cases(
        "cases/test_loads.py",
        "import hooks",
        a=f"sys.dont_write_bytecode = True; assert {code}.load_module().value == 1",
    )
    changed(project)
    edit(project, "lib/hooks.py", 'b"1"', 'b"2"')
    edit(project, "lib/shop.py", "Gives one.", "Gives 1.")
    assert changed(project, status=1) == {
        "loads": "lib/hooks.py changed in Loader.source_to_code",
        "reader": "lib/shop.py changed in a docstring",
    }
    assert red_files(project) == {"loads", "reader"}
    edit(project, "lib/hooks.py", '["seed"] = 1', '["seed"] = 2')
    assert would_run(project, "--mode", "pir") == {"a", "b", "loads", "reader"}


def test_inputs_other_than_code(project):
    libc = "import ctypes; libc = ctypes.CDLL(None); "
    bodies = {
        "data": "open('../data/a.txt').read()",
        "native": libc + "assert libc.fopen(b'../data/b.txt', b'r')",
        "linked": "open('../data/link').read()",
        "shell": "assert os.system('cat ../data/c.txt') == 0",
        "listing": "os.listdir('../data/many')",
        "absent": "assert not os.path.lexists('../data/later')",
        "optional": "import importlib.util as u; u.find_spec('extras')",
        "variable": "os.environ.get('SHOP_OPEN')",
        "c_variable": libc + "libc.getenv(b'SHOP_CLOSED')",
        "library": "import ctypes; ctypes.CDLL('../data/libshop.so')",
        "cached": "os.path.exists('kept') or open('kept', 'w').write('1'); open('kept').read()",
        "writer": "open('out', 'w').write(str(time.time())); open('out').read()",
    }
    for name, body in bodies.items():
        project.cases(f"cases/test_{name}.py", a=body)
    for name in ("a.txt", "b.txt", "c.txt", "d.txt", "many/1"):
        project.write(f"data/{name}", "1")
    (project.root / "data/link").symlink_to("d.txt")
    project.compile("data/libshop.so", "int x = 1;", "-shared", link="")
    assert len(changed(project)) == len(bodies)
    assert changed(project) == {"cached": "cases/kept is new"}

    def affected(**env):
        return would_run(project, "--mode", "pir", env=env)

    assert affected(SHOP_OTHER="1") == {"shell"}
    assert affected(GITHUB_RUN_ID="7") == set()
    assert affected(SHOP_OPEN="1", SHOP_CLOSED="1") == {"variable", "c_variable", "shell"}
    for name, reader in {"a": "data", "b": "native", "c": "shell", "d": "linked"}.items():
        edit(project, f"data/{name}.txt", "1", "2")
        assert affected() == {reader}
        edit(project, f"data/{name}.txt", "2", "1")
    project.write("data/many/2", "")
    project.write("cases/extras.py", "")
    project.write("cases/kept", "2")
    project.compile("data/libshop.so", "int x = 2;", "-shared", link="")
    assert affected() == {"listing", "optional", "cached", "library"}
    project.write("data/later", "")
    reasons = changed(project, status=1, env={"SHOP_OPEN": "1"})
    assert reasons["variable"] == "the variable SHOP_OPEN changed"
    assert reasons["absent"] == "data/later is new"


def test_links_earlier_outputs_and_variables_that_are_read_by_name(project):
    libc = "import ctypes; libc = ctypes.CDLL(None); libc.realpath.restype = ctypes.c_char_p; "
    through_link = {
        "resolve": "import pathlib; (pathlib.Path('link').resolve() / 'a').read_text()",
        "readlink": "os.readlink('link')",
        "realpath": libc + "open(libc.realpath(b'chain/a', None)).read()",
        "chdir": "os.chdir('chain'); open('a').read()",
        "folder": "os.open('a', os.O_RDONLY, dir_fd=os.open('link', os.O_DIRECTORY))",
        "above": "os.path.exists('link/../b')",
    }
    after_own_run = {
        "golden": "os.path.exists('golden') or open('golden', 'w').write('1')",
        "mkdir": "os.mkdir('made')",
        "exclusive": "open('once', 'x')",
        "remove": "os.remove('doomed')",
        "appended": "open('log', 'a').write('1'); open('log').read()",
    }
    others = {
        "logs": "open('other.log', 'a').write('1')",
        "tidy": "import shutil; os.mkdir('w'); open('w/a', 'w').close(); shutil.rmtree('w')",
        "parent": "open('out/a', 'w').close()",
        "by_name": "os.system('true'); list(os.environ); os.getenv('CI_JOB_NAME')",
        "shell": "os.system('true'); dict(os.environ)",
    }
    for name, body in (through_link | after_own_run | others).items():
        project.cases(f"cases/test_{name}.py", a=body)
    for name in ("x/v1/a", "y/v2/a", "doomed", "out/kept"):
        project.write(f"cases/{name}", "1")
    (project.root / "cases/link").symlink_to("x/v1")
    (project.root / "cases/chain").symlink_to("link")
    build = {"CI_JOB_NAME": "1", "RUN_DISPLAY_URL": "1", "HUDSON_COOKIE": "1", "BUILD_NUMBER": "1"}
    changed(project, env=build)

    def affected(**env):
        return would_run(project, "--mode", "pir", env=build | env)

    assert affected() == after_own_run.keys()
    assert affected(**dict.fromkeys(build, "2")) - after_own_run.keys() == {"by_name"}
    assert affected(CI_NIGHTLY="1") - after_own_run.keys() == {"by_name", "shell"}
    (project.root / "cases/link").unlink()
    (project.root / "cases/link").symlink_to("y/v2")
    shutil.rmtree(project.root / "cases/out")
    assert affected() - after_own_run.keys() == {*through_link, "parent"}


def test_what_cannot_be_traced_or_is_edited_during_its_run_is_not_reused(project):
    project.compile("cases/tool", "int main(void) { return 0; }", "-static", link="")
    project.write("cases/count", "1")
    listen = "import socket; s = socket.create_server(('127.0.0.1', 0)); "
    bodies = {
        "static": "assert os.system('./tool') == 0",
        "bare": "import subprocess; subprocess.run(['/bin/true'], env={})",
        "socket": listen + "socket.socket().connect(s.getsockname())",
        "limited": "assert os.system('ulimit -f 0; cat tool >/dev/null') == 0",
        "counter": "n = open('count').read(); open('count', 'w').write(n)",
        "flaky": "assert os.path.exists(p := '/proc/self/cwd/seen') or open(p, 'w').close()",
    }
    for name, body in bodies.items():
        project.cases(f"cases/test_{name}.py", a=body)
    os.mkfifo(project.root / "gate")
    with_library(project, edited="shop.one(); open('../gate').read()")
    with project.start("run", "--mode", "pir", "--retries", "1") as process:
        with open(project.root / "gate", "w"):
            edit(project, "lib/shop.py", "return 1", "return 7")
        process.communicate()
    assert process.returncode == 0
    reasons = reasons_to_run(project, "--mode", "pir")
    assert re.search(r"lib/shop(\.py)? changed while it ran", reasons.pop("edited"))
    assert reasons.keys() == bodies.keys() and reasons["flaky"] == "it was flaky"
    assert "linked statically" in reasons["static"] and "network" in reasons["socket"]
    assert "could not log" in reasons["limited"]


def reads(name):
    """The body of a C case that passes if the file starts with 1."""
    return f"""assert_int_equal(fgetc(fopen("{name}", "r")), '1');"""


def test_rules_options_and_programs(project):
    for name in ("one", "two"):
        project.program(f"cases/test_{name}", a="")
    project.program("cases/test_program", a=reads("data"))
    project.write("cases/data", "1")
    changed(project)
    assert changed(project) == {}
    project.write("rules/b.rules", "env test_one A=1")
    assert changed(project) == {"one": "its rules, options or columns changed"}
    assert len(changed(project, "--timeout", "7")) == 3
    project.write("cases/data", "2")
    assert changed(project, status=1) == {"program": "cases/data changed"}
    assert "does not go with" in project.run("--changed", "--coverage", status=2).err


def test_a_checkout_elsewhere_with_a_restored_store(project, tmp_path):
    with_library(project, one="shop.one()", two="shop.two(); open('data').read()")
    project.write("cases/data", "1")
    project.write("pytest.ini", "[pytest]")
    project.write("conftest.py", "import os\nopen(os.environ['MARK'], 'a').write('x')")
    options = {"env": {"MARK": str(tmp_path / "mark")}}
    changed(project, **options)
    other = Project(tmp_path / "deeper/checkout")
    skipped = shutil.ignore_patterns("reports", "__pycache__")
    shutil.copytree(
        project.root, other.root, dirs_exist_ok=True, ignore=skipped, copy_function=shutil.copyfile
    )
    other.write("reports/store.sqlite", (project.reports / "store.sqlite").read_bytes())
    shutil.rmtree(project.root)
    (tmp_path / "mark").write_text("")
    assert changed(other, **options) == {} and len(other.cells()) == 2
    assert (tmp_path / "mark").read_text() == "", "conftest.py was imported"
    other.write("cases/data", "2")
    assert would_run(other, "--mode", "pir", **options) == {"two"}


def test_narrowed_and_killed_runs_leave_the_store_true(project):
    """The tracer takes nothing below /proc for an input."""
    unseen = 'assert_true(access("/proc/self/cwd/broken", F_OK));'
    waits = 'if (access("/proc/self/cwd/hang", F_OK) == 0) { fopen("begun", "w"); pause(); }'
    project.program("cases/test_a", one=unseen, two=reads("two"), wait=waits)
    project.write("cases/two", "1")
    changed(project)

    project.write("cases/two", "2")
    changed(project, "-k", "test_one")
    assert changed(project, status=1).keys() == {"a"}
    project.write("cases/two", "1")
    changed(project)

    broken = project.write("cases/broken", "")
    assert changed(project) == {}
    project.run("--mode", "pir", "-k", "test_one", status=1)
    assert changed(project, status=1).keys() == {"a"}, "a green outlived a red of the same cell"
    broken.unlink()
    changed(project)

    project.write("cases/hang", "")
    with project.start("run", "--mode", "pir") as process:
        wait_until((project.root / "cases/begun").exists)
        process.send_signal(signal.SIGKILL)
    (project.root / "cases/hang").unlink()
    wait_until(lambda: not project.survivors())
    assert changed(project)["a"] == "its last run was cut short"


def test_a_run_of_the_failed_cells_does_not_stand_for_the_whole_file(project):
    project.cases("cases/test_a.py", one="assert open('data').read() == '1'", two="pass")
    project.write("cases/data", "2")
    project.run("--mode", "pir", status=1)
    project.write("cases/data", "1")
    project.run("--mode", "pir", "--failed", status=0)
    assert project.verdicts() == {"T.test_one": "pass"}
    assert would_run(project, "--mode", "pir") == {"a"}


def test_a_damaged_store_means_a_full_run_and_a_message(project):
    project.program("cases/test_one", a="")
    store = project.reports / "store.sqlite"

    def tamper():
        with sqlite3.connect(store) as connection:
            connection.execute("UPDATE memos SET content = replace(content, 'pass', 'skip')")

    for damage in (
        tamper,
        lambda: store.write_bytes(b"junk" * 999),
        lambda: os.truncate(store, 9000),
    ):
        changed(project)
        damage()
        assert "damaged" in project.run("--changed", "--mode", "pir", status=0).err
        assert project.cell()["verdict"] == "pass" and "reused" not in project.cell()
    assert changed(project) == {}


def test_seeded_mutations_give_the_verdicts_of_a_full_run(project):
    for copy in range(6):
        bodies = {
            f"one{copy}": "assert shop.one() == 1",
            f"two{copy}": "assert shop.two() + shop.LIMIT == 5",
            f"box{copy}": "assert shop.Box().area() == 4",
            f"data{copy}": f"assert shop.scaled(int(open('data{copy}').read())) == 10",
        }
        with_library(project, f"shop{copy}", **bodies)
        project.write(f"cases/data{copy}", "2")
    changed(project)
    generator = random.Random(18)
    for copy in range(6):
        path = project.root / generator.choice([f"lib/shop{copy}.py"] * 4 + [f"cases/data{copy}"])
        text = path.read_text()
        place = generator.choice([at for at, letter in enumerate(text) if letter.isdigit()])
        path.write_text(text[:place] + str((int(text[place]) + 1) % 10) + text[place + 1 :])
    changed(project, status=1)
    assert any("reused" in cell for cell in project.cells())
    project.run("--mode", "pir", "--no-trace", "--out", "full")
    full = {cell["file"]: cell["verdict"] for cell in read_cells(project.root / "full")}
    assert project.verdicts("file") == full
