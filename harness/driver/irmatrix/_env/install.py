"""Makes the plain environment of a Paddle, and those that have a project's requirements as well."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from contextlib import suppress
from functools import partial
from importlib import metadata
from pathlib import Path

from .._base.notebooks import IPYTHON_APART
from . import pip_settings
from .cache import python_of, remove, site_of
from .project_files import text_of, toml_of
from .pythons import Python
from .refusal import BadRequirements, Refusal
from .staging import Stage
from .uv import Uv, clean_variables, say
from .wanted import PADDLE, Wanted

# Paddle imports setuptools without asking for it.
_TOOLS = ("pip", "setuptools", "wheel", "pytest", "ipython")
# These give way to a project that asks for more. With NumPy 2.4, float() of a one-element tensor
# raises in Paddle 3.3. Later setuptools drop pkg_resources, and the commands that build custom ops.
_LIMITS = ("numpy<2.4", "setuptools<80")
_NUMPY_1 = "numpy<2"
# Each would replace the column's Paddle.
_PADDLES = ("paddle", "paddlepaddle", "paddlepaddle-gpu")
_MOVABLE_START = (
    b"""#!/bin/sh\n'''exec' "$(dirname -- "$(realpath -- "$0")")"/python "$0" "$@"\n' '''"""
)


def _run_python(folder: Path, *words: str) -> str:
    """Returns what it printed."""
    with tempfile.TemporaryDirectory() as empty, suppress(subprocess.TimeoutExpired):
        command = [str(python_of(folder)), "-I", *words]
        done = subprocess.run(
            command,
            env=clean_variables(),
            cwd=empty,
            timeout=300,
            stdout=subprocess.PIPE,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        return done.stdout.decode(errors="replace")
    return ""


def _versions(folder: Path) -> dict[str, str]:
    found = metadata.distributions(path=[str(site_of(folder))])
    return {package.metadata["Name"].lower(): package.version for package in found}


def _keep_bytecode(folder: Path) -> None:
    site, name = site_of(folder), "_irmatrix_bytecode"
    shutil.copy(Path(__file__).with_name("bytecode_keeper.py"), site / f"{name}.py")
    (site / f"{name}.pth").write_text(
        f"import sys; sys.dont_write_bytecode and __import__({name!r})\n"
    )


def make_plain(uv: Uv, version: str, python: Python, folder: Path) -> None:
    say(f"installing Paddle {version} for Python 3.{python.minor} into {folder}, once")
    uv.make_venv(folder, python.program)
    needs = [f"paddlepaddle=={version}", *_TOOLS, *_LIMITS]
    needs += [_NUMPY_1] if version.startswith("2.") else []
    steps = [needs]
    if python.minor < 11:
        needs.remove("ipython")
        steps.append(["ipython", f"--target={folder / IPYTHON_APART}"])
    for words in steps:
        if uv.run("pip", "install", "--python", folder, *words, shows="all").failed:
            raise Refusal(f"cannot install {words[0]}; --python takes an interpreter that has it")
    _keep_bytecode(folder)
    _run_python(folder, "-c", "import paddle, pytest")  # whose bytecode each clone then shares


def _link_or_copy(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except FileNotFoundError:  # another run's bytecode, on its way to its name
        return
    except OSError:
        shutil.copy2(source, target)


def _clone(uv: Uv, plain: Path, folder: Path) -> None:
    """Hard links take no room and no network, and bring Paddle's bytecode along."""
    remove(folder)
    uv.make_venv(folder, os.path.realpath(python_of(plain)))
    link_tree = partial(shutil.copytree, symlinks=True, copy_function=_link_or_copy)
    own = shutil.ignore_patterns("_virtualenv.p*", "_irmatrix_bytecode.*")
    link_tree(site_of(plain), site_of(folder), ignore=own, dirs_exist_ok=True)
    _keep_bytecode(folder)
    if (plain / IPYTHON_APART).exists():
        link_tree(plain / IPYTHON_APART, folder / IPYTHON_APART)
    for script in (plain / "bin").iterdir():
        copy = folder / "bin" / script.name
        if script.is_file() and not os.path.lexists(copy):
            # A script that pip installed names its interpreter by an absolute path.
            start = rb"""\A#!(/bin/sh\n'''exec'.*\n' '''|.*/python[\d.]*$)"""
            copy.write_bytes(re.sub(start, _MOVABLE_START, script.read_bytes(), flags=re.M))
            shutil.copymode(script, copy)


def _build_needs(project: Path) -> list[str] | None:
    """What must be installed before its setup.py runs in the column's own environment, where it
    finds the column's Paddle and NumPy. None if the project says all that its build needs."""
    setup = text_of(project / "setup.py")
    stated = toml_of(project / "pyproject.toml").get("build-system", {}).get("requires")
    if not setup or (stated and not re.search(r"(?m)^\s*(import|from) paddle\b", setup)):
        return None
    guessed = [name for name in ("cython", "pybind11") if name in setup.lower()]
    return [*(stated or guessed), "setuptools", "wheel"]


def _with_line_numbers(complaint: str, cwd: Path) -> str:
    """uv counts the bytes of a requirements file."""

    def place(match: re.Match[str]) -> str:
        line = text_of(cwd / match[1]).encode().count(b"\n", 0, int(match[2])) + 1
        return f"{match[1]}:{line}"

    return re.sub(r"`([^`]+)` at position (\d+)", place, complaint)


class _Installation:
    def __init__(self, uv: Uv, folder: Path, wanted: Wanted, needs_numpy_1: bool) -> None:
        self._uv = uv.with_settings(pip_settings.stated_in(wanted.texts))
        self._folder, self._wanted = folder, wanted
        self._always = [_NUMPY_1] if needs_numpy_1 else []
        named = re.findall(PADDLE, "\n".join(wanted.texts))
        named += [] if "--editable" in wanted.later_words else wanted.own_names
        self._excluded = {*_PADDLES, *named}
        # Named again, so that a project's pins cannot leave them without what they need.
        self._tools = [name for name in _TOOLS if name in _versions(folder)]

    def _list(self, name: str, lines: list[str]) -> list[str]:
        path = self._folder / f"{name}.txt"
        path.write_bytes(os.fsencode("".join(f"{line}\n" for line in lines)))
        return [f"--{name}", str(path)] if lines else []

    def _command(self, words: list[str], limits: tuple[str, ...]) -> list[str]:
        of_pip = pip_settings.read(os.environ).get("constraint", "").split()
        of_pip = [one if "://" in one else os.path.abspath(one) for one in of_pip]
        command = ["pip", "install", "--python", str(self._folder), *words, *self._tools]
        constraints = [*self._always, *limits, *(f"-c {one}" for one in of_pip)]
        command += self._list("constraints", constraints)
        # A project that is tied to one release of uv would refuse irmatrix's.
        if any("required-version" in text_of(Path(one)) for one in ("uv.toml", "pyproject.toml")):
            command.append("--no-config")
        return [*command, *self._list("excludes", sorted(self._excluded))]

    def _install(self, words: list[str], cwd: Path) -> None:
        for limits in (_LIMITS, _LIMITS[:1], _LIMITS[1:], ()):
            command = self._command(words, limits)
            plan = self._uv.run(*command, "--dry-run", cwd=cwd, shows="progress")
            if not plan.has_no_solution:
                break
        if plan.failed:
            raise BadRequirements(f"uv says:\n{_with_line_numbers(plan.text, cwd)}")
        self._excluded.update(re.findall(rf"(?m)^ \+ ({PADDLE})", plan.text))
        if self._uv.run(*self._command(words, limits), cwd=cwd, shows="all").failed:
            raise BadRequirements("uv has said why above")

    def _real_extras(self, words: list[str], cwd: Path) -> list[str]:
        """uv refuses an extra that no project has."""
        probe = [*self._command(words, ()), "--dry-run", "--no-deps"]
        options = [f"--extra={extra}" for extra in self._wanted.extras]
        return [one for one in options if not self._uv.run(*probe, one, cwd=cwd).failed]

    def run(self) -> None:
        wanted = self._wanted
        needs = [_build_needs(project) for project in wanted.projects]
        first = [line for lines in needs if lines for line in lines]
        if first or not wanted.later_words + wanted.later_lines:
            lines = self._list("requirements", [*wanted.lines, *first])
            self._install([*wanted.words, *lines], Path.cwd())
        if not wanted.later_words + wanted.later_lines:
            return
        stage = Stage(self._folder / "built", wanted.projects)
        words = [*wanted.words, *wanted.later_words, *(["--no-build-isolation"] if first else [])]
        words += self._list("requirements", [*wanted.lines, *wanted.later_lines])
        self._install([*words, *self._real_extras(words, stage.cwd)], stage.cwd)
        stage.finish(site_of(self._folder))


def make_with(uv: Uv, version: str, plain: Path, wanted: Wanted, folder: Path) -> None:
    say(f"installing the project's requirements for Paddle {version} into {folder}, once")

    def install(needs_numpy_1: bool) -> None:
        _clone(uv, plain, folder)
        _Installation(uv, folder, wanted, needs_numpy_1).run()

    install(version.startswith("2."))
    if _versions(folder).get("numpy", "1.").startswith("1."):
        return
    check = Path(__file__).with_name("numpy_check.py")
    if stuck := _run_python(folder, str(check), str(folder.with_name("loads-with-numpy"))):
        say(f"{stuck} cannot be imported with NumPy 2, so Paddle {version} gets NumPy 1")
        install(True)
