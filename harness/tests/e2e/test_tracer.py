"""The tracer by itself, without Paddle: it sees what a process does, and changes none of it."""

import re
import shutil
import subprocess
import sys
import textwrap

import pytest
from project import CHECKOUT, IRMATRIX, conda_package, environment

pytestmark = pytest.mark.xdist_group("tracer")  # so that one worker installs the other Python

SCENES = "offsets errors bad_pointers descriptors locks access_times size_limit small_stack"
INSTALL = "from irmatrix._worker import tracing\ntracing.install(counts_inspection=True)\n"


def run(folder, command, traced):
    """What it printed, and its events as (letter, number, text)."""
    folder.mkdir(exist_ok=True)
    log = folder.with_suffix(".log")
    env = environment(PYTHONPATH=str(CHECKOUT / "harness/driver"))
    if traced:
        env.update(LD_PRELOAD=f"{IRMATRIX.parent}/libirmatrix-tracer.so", IRMATRIX_TRACE=str(log))
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    events = [one.split(" ", 1) for one in log.read_text().split("\0")[:-1]] if traced else []
    return done.stdout, [(head[0], int(head[1:], 16), text) for head, text in events]


def assert_undisturbed(folder, command):
    alone, _ = run(folder / "alone", command, traced=False)
    observed, events = run(folder / "observed", command, traced=True)
    assert alone and observed == alone
    return events


@pytest.fixture(scope="module")
def observed(tmp_path_factory):
    program = tmp_path_factory.mktemp("tracer") / "observed"
    source = CHECKOUT / "harness/tests/tracer/observed.c"
    flags = ["-w", "-D_GNU_SOURCE", "-Wl,-z,now", "-pthread", "-ldl"]
    subprocess.run(["cc", source, *flags, "-o", program], check=True)
    return program


@pytest.fixture(params=["ours", "3.12"])
def python(request):
    """From 3.12, the tracer finds the functions that run through sys.monitoring."""
    if request.param == "ours":
        return sys.executable
    if not shutil.which("micromamba"):
        pytest.skip("Python 3.12 comes from conda-forge")
    return conda_package(f"python={request.param}") / "bin/python"


@pytest.mark.parametrize("scene", [*SCENES.split(), "loader_lock", "versions"])
def test_a_program_sees_the_same_when_it_is_traced(tmp_path, observed, scene):
    assert ("R", observed.stat().st_ino, str(observed)) in assert_undisturbed(
        tmp_path, [observed, scene]
    )


def test_python_sees_the_same_when_it_is_traced(tmp_path, python):
    script = """
        import importlib.machinery, importlib.metadata, inspect, os, sys
        from unittest import mock

        here = os.getcwd()
        open("late.py", "w").close()
        sys.path.insert(0, here)
        finder = importlib.machinery.FileFinder(".", (None, [".py"]))
        print(finder.find_spec(fullname="absent"))
        with mock.patch("os.path.abspath") as one, mock.patch("os.path.join") as other:
            with mock.patch("os.fsencode") as third:
                import late
        print(one.mock_calls, other.mock_calls, third.mock_calls)
        for event in ("exec", "object.__getattr__", "code.__new__", "ctypes.dlopen"):
            sys.audit(event)
            sys.audit(event, 1, 2)
        try:
            inspect.findsource(type("Odd", (), {"__module__": "builtins"}))
        except (OSError, TypeError) as error:
            print(type(error))
        os.mkdir("gone"), os.chdir("gone"), os.rmdir("../gone")
        print(finder.find_spec("absent"))
    """
    command = [python, "-c", INSTALL + textwrap.dedent(script)]
    events, late = assert_undisturbed(tmp_path, command), tmp_path / "observed/late.py"
    assert ("M", late.stat().st_ino, str(late)) in events


def test_the_functions_that_ran_are_logged(tmp_path, python):
    shop = tmp_path / "work/shop.py"
    shop.parent.mkdir()
    names = ["first", "never", "after_a_program", "after_a_failed_exec", "in_a_fork", "inspected"]
    shop.write_text("".join(f"def {name}(): pass\n" for name in names))
    script = """
        import os, shop

        shop.first()
        os.system("true")
        shop.after_a_program()
        try:
            os.execv("absent", ["absent"])
        except OSError:
            shop.after_a_failed_exec()
        if os.fork() == 0:
            shop.in_a_fork()
            os._exit(0)
        os.wait()
        shop.inspected.__code__
        os.environ.get("SHOP_OPEN")
    """
    command = [python, "-c", INSTALL + textwrap.dedent(script)]
    _, events = run(shop.parent, command, traced=True)
    ran = {names[line - 1] for letter, line, path in events if (letter, path) == ("F", str(shop))}
    assert ran == set(names) - {"never"}
    assert {("M", shop.stat().st_ino, str(shop)), ("V", 0, "SHOP_OPEN")} <= set(events)
    assert ("R", shop.stat().st_ino, str(shop)) not in events
    letters = [letter for letter, _, _ in events]
    assert letters.count("B") == letters.count("E") and letters.count("X") == letters.count("S") - 1


HEADERS = """
    dirent dlfcn fcntl fts ftw glob mntent nl_types semaphore spawn stdio stdlib unistd utime
    wordexp sys/inotify sys/ipc sys/mman sys/mount sys/stat sys/statfs sys/statvfs sys/swap
    sys/time sys/xattr
"""
NEED_NO_HOOK = {
    # A library that gets loaded is found in the loader's list, and a hook would change its search.
    *"dlopen dlmopen".split(),
    # The name is no file's, or its file is never read.
    *"confstr dlsym dlvsym setenv unsetenv sethostname setdomainname setlogin memfd_create".split(),
    *"getsubopt getopt fmemopen mktemp tempnam shm_unlink sem_unlink fgetxattr fsetxattr".split(),
    *"fremovexattr glob_pattern_p".split(),
    # These are for the processes of one case.
    *"shm_open sem_open".split(),
    # These read or change the system, and not a project.
    *"acct revoke swapon swapoff umount umount2 setmntent catopen fsopen fspick fsconfig".split(),
    *"move_mount open_tree mount_setattr".split(),
}


def test_each_function_of_libc_that_takes_a_path_has_a_hook():
    source = "".join(f"#include <{header}.h>\n" for header in HEADERS.split())
    command = ["cc", "-E", "-P", "-D_GNU_SOURCE", "-D_FORTIFY_SOURCE=2", "-O2", "-"]
    text = subprocess.run(command, input=source, capture_output=True, text=True, check=True).stdout
    names = r"\w*path\w*|\w*file\w*|name|dir|old|new|from|to|pattern|command|words"
    path = rf"char \*\s*(?:__restrict\s+)?_*(?:{names})\b"
    declared = re.findall(r"extern [^;{}()]*?(\w+)\s*\(([^;{}]*)", text)
    takers = {
        name
        for name, parameters in declared
        if re.search("const " + path, parameters) or "__template" in parameters
    }
    assert {"open", "readlink", "realpath", "execl", "mkdtemp"} <= takers

    def exported(library):
        listed = subprocess.check_output(["nm", "-DP", "--defined-only", library], text=True)
        return set(re.findall(r"^\w+", listed, re.MULTILINE))

    libc = subprocess.check_output(["cc", "-print-file-name=libc.so.6"], text=True).strip()
    hooked = exported(IRMATRIX.parent / "libirmatrix-tracer.so")
    assert takers & exported(libc) - hooked - NEED_NO_HOOK == set()


def test_an_exec_with_a_list_keeps_its_words_and_environment(tmp_path):
    script = """
        import ctypes
        environment = (ctypes.c_char_p * 2)(b"A=kept", None)
        words = [b"sh", b"-c", b'echo $A "$@"', *(b"%d" % one for one in range(9)), None]
        ctypes.CDLL(None).execle(b"/bin/sh", *words, environment)
    """
    events = assert_undisturbed(tmp_path, [sys.executable, "-c", textwrap.dedent(script)])
    assert ("X", 0, "") in events
