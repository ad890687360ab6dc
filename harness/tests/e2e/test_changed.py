"""`run --changed` runs what a change can affect, and never carries a stale green over."""

import json
import os
import random
import re
import shutil
import signal
import sqlite3

import pytest
from project import NEW, OLD, OLD_HAS_SOT, Project, python_with, read_record, wait_until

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


def changed(project, *options, status=0, **more):
    """Why each file ran, by its stem."""
    project.run("--changed", "--mode", "pir", *options, status=status, **more)
    reasons = read_record(project.reports)[0]["changed"]
    for cell in project.cells():
        assert cell.get("reused", False) == (cell["file"] not in reasons)
    return {path.rpartition("test_")[2].removesuffix(".py"): why for path, why in reasons.items()}


def edit(project, name, old, new):
    """Keeps the file's time, so that only its content tells."""
    path = project.root / name
    status, text = path.stat(), path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def with_library(project, **bodies):
    project.write("lib/shop.py", LIBRARY)
    project.write("rules/a.rules", "path * lib\n")
    for name, body in bodies.items():
        project.cases(f"cases/test_{name}.py", "import shop", a=body)


@pytest.mark.parametrize("loader", ["unittest", "pytest"])
def test_a_file_depends_on_the_functions_that_it_ran(project, loader):
    with_library(
        project,
        one="assert shop.one() == 1",
        two="assert shop.two() == 2",
        box="assert shop.Box().area() == 4",
    )
    project.write("rules/b.rules", f"loader * {loader}")
    options = ["--python", python_with(NEW, "pytest")]
    project.run("--mode", "pir", *options, status=0)
    assert changed(project, *options) == {} and len(project.cells()) == 3
    edit(project, "lib/shop.py", 'return "box"', 'size = 1\n        return "crate"')
    project.cases("cases/test_new.py", a="pass")
    assert changed(project, *options) == {"new": "the store does not know it"}
    edit(project, "lib/shop.py", "+ 0", "+ 1")
    assert changed(project, *options, status=1) == {"one": "lib/shop.py changed in traced.wrapper"}
    assert changed(project, *options, status=1) == {"one": "it was red"}
    edit(project, "lib/shop.py", "+ 1", "+ 0")
    edit(project, "lib/shop.py", ": return x\n", ": return 2\n")
    assert changed(project, *options).keys() == {"one", "two"}
    edit(project, "lib/shop.py", "SIZE = 2", "SIZE = 3")
    assert changed(project, *options, status=1).keys() == {"one", "two", "box"}
    edit(project, "lib/shop.py", "SIZE = 3", "SIZE = 2")
    changed(project, *options)
    edit(project, "lib/shop.py", "return None", "return return")
    assert len(changed(project, *options, status=1)) == 3


@pytest.mark.parametrize("paddle", [OLD, NEW] if OLD_HAS_SOT else [NEW])
def test_a_function_that_is_converted_or_runs_elsewhere_counts_as_run(project, paddle):
    converted = (
        "assert int(paddle.jit.to_static(shop.scaled, full_graph={})(paddle.ones([1]))[0]) == 5"
    )
    with_library(
        project,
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
        other="shop.one()",
    )
    options = ["--paddle", paddle, "--mode", "default"]
    project.run(*options, "--mode", "pir" if paddle == NEW else "default", status=0)

    def ran():
        project.run("--changed", *options, "--mode", "pir" if paddle == NEW else "default")
        return {
            path[len("cases/test_") : -3] for path in read_record(project.reports)[0]["changed"]
        }

    edit(project, "lib/shop.py", "return None", "return False")
    assert ran() <= {"pool", "child"}
    edit(project, "lib/shop.py", "x * 5", "5 * x")
    assert ran() == {
        "ast",
        "sot",
        "sot_inner",
        "source",
        "thread",
        "fork",
        "pool",
        "child",
        "run_in",
        "later",
    }


def test_a_function_that_runs_during_an_import_or_a_fork_counts_as_run(project):
    """The tracer's log is off at those moments."""
    project.write(
        "lib/hooks.py",
        """
        import os
        from importlib.machinery import SourceFileLoader

        STATE = {}

        def renew():
            STATE["seed"] = 1

        os.register_at_fork(after_in_child=renew)

        class Loader(SourceFileLoader):
            def source_to_code(self, data, path):
                return compile(data.replace(b"ONE", b"1"), path, "exec")
        """,
    )
    project.write("lib/template.txt", "value = ONE")
    project.write("rules/a.rules", "path * lib\n")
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
    assert changed(project, status=1) == {"loads": "lib/hooks.py changed in Loader.source_to_code"}
    edit(project, "lib/hooks.py", '["seed"] = 1', '["seed"] = 2')
    assert changed(project, status=1).keys() == {"a", "b", "loads"}


def test_a_docstring_counts_for_a_file_that_reads_docstrings(project):
    with_library(project, reader="assert 'one' in shop.one.__doc__", other="shop.two()")
    changed(project)
    edit(project, "lib/shop.py", "Gives one.", "Gives 1.")
    assert changed(project, status=1) == {"reader": "lib/shop.py changed in a docstring"}


def test_inputs_other_than_code(project):
    libc = "import ctypes; libc = ctypes.CDLL(None); "
    bodies = {
        "data": "open('../data/a.txt').read()",
        "native": libc + "assert libc.fopen(b'../data/b.txt', b'r')",
        "linked": "open('../data/link').read()",
        "shell": "assert os.system('cat ../data/c.txt') == 0",
        "listing": "os.listdir('../data/many')",
        "absent": "assert not os.path.exists('../data/later')",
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
    assert len(changed(project, env={"SHOP_OTHER": "1"})) == len(bodies)
    assert changed(project).keys() == {"shell"}
    for name, reader in [
        ("a.txt", "data"),
        ("b.txt", "native"),
        ("c.txt", "shell"),
        ("d.txt", "linked"),
    ]:
        edit(project, f"data/{name}", "1", "2")
        assert changed(project).keys() == {reader}
    project.write("data/many/2", "")
    project.write("cases/extras.py", "")
    project.write("cases/kept", "2")
    project.compile("data/libshop.so", "int x = 2;", "-shared", link="")
    assert changed(project).keys() == {"listing", "optional", "cached", "library"}
    assert changed(project, env={"GITHUB_RUN_ID": "7"}) == {}
    reasons = changed(project, env={"SHOP_OPEN": "1", "SHOP_CLOSED": "1"})
    assert reasons.keys() == {"variable", "c_variable", "shell"}
    assert reasons["variable"] == "the variable SHOP_OPEN changed"
    project.write("data/later", "")
    assert changed(project, status=1)["absent"] == "data/later is new"


def test_what_cannot_be_traced_runs_every_time(project):
    project.compile("cases/tool", "int main(void) { return 0; }", "-static", link="")
    project.write("cases/count", "1")
    listen = "import socket; s = socket.create_server(('127.0.0.1', 0)); "
    bodies = {
        "static": "assert os.system('./tool') == 0",
        "bare": "import subprocess; subprocess.run(['/bin/true'], env={})",
        "socket": listen + "socket.socket().connect(s.getsockname())",
        "limited": "import subprocess; subprocess.run('ulimit -f 0; cat count', shell=True, "
        "stdout=subprocess.DEVNULL, check=True)",
        "counter": "n = open('count').read(); open('count', 'w').write(n)",
        "flaky": "assert os.path.exists('seen') or open('seen', 'w').close()",
    }
    for name, body in bodies.items():
        project.cases(f"cases/test_{name}.py", a=body)
    changed(project, "--retries", "1")
    reasons = changed(project)
    assert reasons.keys() == bodies.keys() and reasons["flaky"] == "it was flaky"
    assert "linked statically" in reasons["static"] and "network" in reasons["socket"]


def test_rules_options_and_programs(project):
    with_library(project, one="shop.one()", two="shop.two()")
    source = """
        static void reads(void **state) { assert_int_equal(fgetc(fopen("data", "r")), '1'); }
        int main(void) {
            const struct CMUnitTest tests[] = {cmocka_unit_test(reads)};
            return cmocka_run_group_tests(tests, NULL, NULL);
        }"""
    project.compile("cases/test_program", source)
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
    project.write("conftest.py", "import os, paddle\nopen(os.environ['MARK'], 'a').write('x')")
    options = {"env": {"MARK": str(tmp_path / "mark")}}
    python = ["--python", python_with(NEW, "pytest")]
    changed(project, *python, **options)
    other = Project(tmp_path / "deeper/checkout")
    skipped = shutil.ignore_patterns("reports", "__pycache__")
    shutil.copytree(
        project.root, other.root, dirs_exist_ok=True, ignore=skipped, copy_function=shutil.copyfile
    )
    other.write("reports/store.sqlite", (project.reports / "store.sqlite").read_bytes())
    shutil.rmtree(project.root)
    (tmp_path / "mark").write_text("")
    assert changed(other, *python, **options) == {} and len(other.cells()) == 2
    assert (tmp_path / "mark").read_text() == "", "Paddle was imported"
    other.write("cases/data", "2")
    assert changed(other, *python, **options).keys() == {"two"}


def test_narrowed_and_killed_runs_leave_the_store_true(project):
    with_library(project, other="pass")
    hangs = "open('../begun', 'w'); time.sleep(float(open('/proc/self/cwd/../pause').read()))"
    project.cases(
        "cases/test_a.py",
        "import shop",
        one="assert shop.one() == 1",
        two="assert shop.two() == 2",
        wait=hangs,
    )
    project.write("pause", "0")
    changed(project)
    edit(project, "lib/shop.py", ": return x\n", ": return 3\n")
    project.run("--mode", "pir", "-k", "test_one", status=0)
    assert changed(project, status=1).keys() == {"a"}
    edit(project, "lib/shop.py", ": return 3\n", ": return x\n")
    changed(project)
    (project.root / "begun").unlink()
    project.write("pause", "60")
    with project.start("run", "--mode", "pir") as process:
        wait_until((project.root / "begun").exists)
        process.send_signal(signal.SIGKILL)
    project.write("pause", "0")
    wait_until(lambda: not project.survivors())
    assert changed(project)["a"] == "its last run was cut short"


def test_a_file_that_is_edited_during_its_run_is_not_reused(project):
    with_library(project, a="shop.one(); open('../begun', 'w'); time.sleep(1)")
    with project.start("run", "--mode", "pir") as process:
        wait_until((project.root / "begun").exists)
        edit(project, "lib/shop.py", "return 1", "return 7")
        process.communicate()
    assert process.returncode == 0
    assert re.search(r"lib/shop(\.py)? changed while it ran", changed(project)["a"])


def test_a_damaged_store_means_a_full_run_and_a_message(project):
    with_library(project, one="shop.one()")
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
        assert project.verdicts() == {"T.test_a": "pass"} and "reused" not in project.cell()
    assert changed(project) == {}


def test_seeded_mutations_give_the_verdicts_of_a_full_run(project):
    with_library(
        project,
        one="assert shop.one() == 1",
        two="assert shop.two() + shop.LIMIT == 5",
        box="assert shop.Box().area() == 4",
        data="assert shop.scaled(int(open('data').read())) == 10",
    )
    project.write("cases/data", "2")
    generator = random.Random(18)
    reused = red = 0
    for _ in range(6):
        path = project.root / generator.choice(["lib/shop.py"] * 4 + ["cases/data"])
        text = path.read_text()
        place = generator.choice([at for at, letter in enumerate(text) if letter.isdigit()])
        project.run("--changed", "--mode", "pir", status=0)
        path.write_text(text[:place] + str((int(text[place]) + 1) % 10) + text[place + 1 :])
        project.run("--changed", "--mode", "pir")
        verdicts = project.verdicts("file")
        reused += sum("reused" in cell for cell in project.cells())
        red += "fail" in verdicts.values()
        project.run("--mode", "pir", "--no-trace", "--out", "full")
        lines = map(json.loads, (project.root / "full/results.jsonl").read_text().splitlines())
        assert {
            line["file"]: line["verdict"] for line in lines if line["type"] == "cell"
        } == verdicts
        path.write_text(text)
    assert reused and red
