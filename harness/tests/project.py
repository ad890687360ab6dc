"""A scratch project that drives the real binary, for the end-to-end tests and the benchmarks."""

import copy
import json
import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
IRMATRIX = Path(os.environ.get("IRMATRIX_UNDER_TEST", CHECKOUT / "build/irmatrix"))
CACHE = Path(
    os.environ.get("IRMATRIX_CACHE")
    or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "irmatrix"
)
OLD, NEW = "2.6.2", "3.3.1"
OLD_HAS_SOT = sys.version_info < (3, 12)
RELEASES = (OLD, "3.0.0", "3.1.1", "3.2.2", NEW)


def environment(**changes):
    """The caller's environment, less what would change irmatrix's output or defaults."""
    ours = ("GITHUB_", "PYTEST_", "NO_COLOR", "IRMATRIX_PYTHON", "MAKE", "MFLAGS")
    # Without bytecode, pytest rewrites its plugins in each process, which takes a second.
    ours += ("PYTHONDONTWRITEBYTECODE",)
    kept = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return {**kept, "IRMATRIX_PADDLE": NEW, **changes}


@cache
def paddle_python(version):
    """The interpreter of the cached environment with this Paddle; irmatrix makes it if need be."""
    python = CACHE / f"paddle-{version}/bin/python"
    if not (python.parents[1] / "ready").exists():
        command = [IRMATRIX, "list", "cases/pir/test_modes.py", "--paddle", version]
        subprocess.run(command, cwd=CHECKOUT, check=True, stdout=subprocess.DEVNULL)
    return python


@cache
def python_with(version, requirement):
    """An interpreter with this Paddle, and this requirement as well."""
    with tempfile.TemporaryDirectory() as folder:
        project = Project(folder)
        project.write("where.py", "import sys\nprint(sys.executable, end='')")
        project.write("rules/a.rules", "script where")
        project.run("--paddle", version, "--mode", "pir", "--with", requirement, status=0)
        return project.log(project.cell()).decode()


def read_record(folder):
    return [json.loads(line) for line in (folder / "results.jsonl").read_bytes().splitlines()]


def read_cells(folder):
    """The record's cells; a later line replaces an earlier one."""
    key = ("file", "case", "paddle", "mode", "to_static")
    lines = [line for line in read_record(folder) if line["type"] == "cell"]
    return list({tuple(line[name] for name in key): line for line in lines}.values())


@dataclass
class Outcome:
    status: int
    out: str
    err: str


class Project:
    def __init__(self, root):
        self.root = Path(root)
        self.reports = self.root / "reports"
        self.written = []
        self._files = None
        (self.root / "rules").mkdir(parents=True, exist_ok=True)

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n").encode()
        path.write_bytes(content)
        self.written.append(os.path.normpath(name))
        return path

    def only(self, *files):
        """The same project, but with only the cells of these files."""
        view = copy.copy(self)
        view._files = files
        return view

    def copy_to(self, other):
        """Copies the files and the reports as they are now into another project, and returns it."""
        shutil.copytree(self.root, other.root, dirs_exist_ok=True)
        return other

    def start(self, *arguments, env=None, cwd=".", **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        command = [IRMATRIX, *map(str, arguments)]
        return subprocess.Popen(
            command, cwd=self.root / cwd, env=environment(**(env or {})), **options
        )

    def irmatrix(self, *arguments, status=None, **options):
        """Runs the binary. Its output must be UTF-8, and its status `status` if given."""
        with self.start(*arguments, **options) as process:
            try:
                out, err = process.communicate(timeout=900)
            finally:
                process.kill()
        outcome = Outcome(process.returncode, (out or b"").decode(), (err or b"").decode())
        assert status in (None, outcome.status), f"{outcome.status}\n{outcome.out}\n{outcome.err}"
        return outcome

    def run(self, *arguments, **options):
        return self.irmatrix("run", *arguments, **options)

    def shell(self, command, cwd=".", **options):
        return subprocess.run(
            ["bash", "-c", command], cwd=self.root / cwd, env=environment(), **options
        )

    def cells(self):
        cells = read_cells(self.reports)
        return [cell for cell in cells if self._files is None or cell["file"] in self._files]

    def cell(self, **wanted):
        (found,) = [cell for cell in self.cells() if wanted.items() <= cell.items()]
        return found

    def verdicts(self, *keys):
        """Verdicts by case, or by the tuple of the given keys."""
        keys = keys or ("case",)
        cells = self.cells()
        found = {
            cell[keys[0]] if len(keys) == 1 else tuple(cell[key] for key in keys): cell["verdict"]
            for cell in cells
        }
        assert len(found) == len(cells), f"{keys} do not tell the cells apart"
        return found

    def log(self, cell):
        return (self.reports / cell["log"]).read_bytes()

    def cases(self, name, header="", **bodies):
        """Writes a file with one class, T, whose test_KEY methods have these one-line bodies."""
        methods = "".join(f"    def test_{key}(self): {body}\n" for key, body in bodies.items())
        uses_paddle = "paddle" in header + methods or "irmatrix" in header + methods
        imports = "import os, signal, sys, time, unittest\n"
        imports += "import irmatrix, paddle\n" if uses_paddle else "# runs without waiting\n"
        source = f"{imports}{textwrap.dedent(header)}\nclass T(unittest.TestCase):\n{methods}"
        return self.write(name, source.encode())

    def program(self, name, header="", **bodies):
        """Like `cases`, but builds a cmocka program, which runs without the import of Paddle."""
        tests = "".join(f"void test_{key}(void **state) {{ {bodies[key]} }}\n" for key in bodies)
        listed = ", ".join(f"cmocka_unit_test(test_{key})" for key in bodies)
        main = f"struct CMUnitTest T[] = {{{listed}}}; return cmocka_run_group_tests(T, 0, 0);"
        return self.compile(name, f"{textwrap.dedent(header)}\n{tests}int main(void) {{ {main} }}")

    def compile(self, name, source, *flags, link="-lcmocka"):
        """Builds a cmocka program as a user would, and leaves no source beside it."""
        headers = "setjmp stdarg stddef stdint signal stdio stdlib unistd cmocka".split()
        text = "".join(f"#include <{header}.h>\n" for header in headers) + textwrap.dedent(source)
        path = self.write(name, b"")
        include = f"-I{CHECKOUT}/harness/include"
        command = ["cc", "-xc", "-", include, *flags, "-o", path, *link.split()]
        path.unlink()
        subprocess.run(command, input=text.encode(), check=True)
        return path

    def survivors(self):
        """The processes whose working directory is in the project."""
        found = []
        for link in Path("/proc").glob("[0-9]*/cwd"):
            with suppress(OSError):
                if link.readlink().is_relative_to(self.root):
                    found.append(int(link.parent.name))
        return found


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


def conda_package(name):
    """The folder of a cached environment with this package of conda-forge's."""
    prefix = CACHE / f"conda-{name}"
    if not (prefix / "ready").exists():
        options = ["--yes", "--quiet", "--override-channels", "-c", "conda-forge"]
        subprocess.run(["micromamba", "create", *options, "--prefix", prefix, name], check=True)
        (prefix / "ready").touch()
    return prefix
