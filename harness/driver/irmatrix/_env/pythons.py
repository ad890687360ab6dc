"""Chooses one Python for all the Paddles of a run, and lists Paddle's releases."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from .cache import is_ready, made_once, python_of, site_of
from .refusal import NoWheel, Refusal
from .uv import Uv, clean_variables, say

_OLDEST = 9  # the driver's
_LAST_OF_PADDLE_2 = 12


class Python(NamedTuple):
    minor: int
    program: str  # or a version, for uv to download


def _ask(program: str | Path) -> Iterator[Python]:
    with suppress(OSError, ValueError):
        code = "import sys; print(sys.version_info[1])"
        minor = int(subprocess.run([program, "-ISc", code], capture_output=True).stdout)
        if minor >= _OLDEST:
            yield Python(minor, str(program))


def _minor_of(folder: Path) -> int:
    return int(re.findall(r"\d+", site_of(folder).parent.name)[1])


class Pythons:
    def __init__(self, uv: Uv, cache: Path, usual: str | None) -> None:
        """`usual` is the python3 on the user's PATH."""
        self._uv, self._cache, self._usual = uv, cache, usual

    def plain_folder(self, version: str, python: Python) -> Path:
        """The first Python that a version gets has the short name."""
        short = self._cache / f"paddle-{version}"
        long = self._cache / f"paddle-{version}-py3.{python.minor}"
        is_taken = is_ready(short) and _minor_of(short) != python.minor
        return long if is_taken or is_ready(long) else short

    def _cached(self, versions: list[str]) -> Iterator[Python]:
        for name in (f"paddle-{one}{end}" for one in versions for end in ("", "-py3.[0-9]*")):
            for folder in filter(is_ready, sorted(self._cache.glob(name))):
                yield Python(_minor_of(folder), os.path.realpath(python_of(folder)))

    def _first(self) -> Python:
        return next(one for program in (self._usual or "", sys.executable) for one in _ask(program))

    def _others(self) -> Iterator[Python]:
        yield self._first()
        yield from _ask(sys.executable)
        reply = self._uv.run("python", "list", "--only-installed", "--output-format=json")
        lists = [json.loads(line) for line in reply.text.splitlines() if line.startswith("[")]
        programs = [one["path"] for some in lists for one in some if one["variant"] == "default"]
        pyenv = Path(os.environ.get("PYENV_ROOT") or os.path.expanduser("~/.pyenv"))
        programs += pyenv.glob("versions/3.*[0-9]/bin/python3")
        yield from sorted((one for program in programs for one in _ask(program)), reverse=True)
        yield Python(_LAST_OF_PADDLE_2, f"3.{_LAST_OF_PADDLE_2}")

    def _named(self, typed: str) -> Python:
        found = self._uv.run("python", "find", "--no-project", typed, cwd=".").text
        for python in _ask(os.path.abspath(found.rpartition("\n")[2])):
            return python
        if version := re.fullmatch(r"3\.(9|\d\d)(\.\d+)?", typed):
            return Python(int(version[1]), typed)
        raise Refusal(f"UV_PYTHON is {typed}, which is no Python from 3.{_OLDEST} on")

    def _lacks_wheel(self, version: str, python: Python) -> bool:
        if is_ready(self.plain_folder(version, python)):
            return False
        words = ["--python", sys.executable, f"--python-version=3.{python.minor}"]
        words += ["--dry-run", "--no-deps", "--only-binary=:all:", f"paddlepaddle=={version}"]
        with tempfile.TemporaryDirectory() as empty:
            reply = self._uv.run("pip", "install", "--target", empty, *words, shows="progress")
        if reply.failed and not reply.has_no_solution:
            raise NoWheel(
                f"cannot look for paddlepaddle=={version}. For a run without a network, make the "
                f"environments beforehand with `irmatrix env`. uv says:\n{reply.text}"
            )
        return reply.failed

    def choose(self, versions: list[str]) -> Python:
        """With two Pythons, a difference between the columns need not be Paddle's."""
        typed = os.environ.get("UV_PYTHON")
        known = [self._named(typed)] if typed else list(self._cached(versions))
        for python in known:
            if all(is_ready(self.plain_folder(version, python)) for version in versions):
                return python
        lacking: dict[int, str] = {}
        for python in chain(known, () if typed else self._others()):
            if python.minor in lacking:
                continue
            version = next((one for one in versions if self._lacks_wheel(one, python)), None)
            if version is None:
                if lacking:
                    minor, version = next(iter(lacking.items()))
                    reason = f"Paddle {version} has no wheel for 3.{minor}"
                    say(f"using Python 3.{python.minor}, as {reason}")
                return python
            lacking[python.minor] = version
        minor, version = next(iter(lacking.items()))
        tried = ", ".join(f"3.{one}" for one in sorted(lacking))
        text = f"Paddle {version} has no wheel for Python 3.{minor}"
        if len(lacking) > 1:
            text += f", and none of {tried} has wheels for {' and '.join(versions)}"
        with suppress(Refusal):
            text += f". The index has {', '.join(self.releases())}"
        raise NoWheel(f"{text}. For another, install it yourself and name that interpreter")

    def _make_pip(self, folder: Path) -> None:
        self._uv.make_venv(folder, sys.executable)
        reply = self._uv.run("pip", "install", "--python", folder, "pip>=22.2")
        if reply.failed:
            raise Refusal(reply.text)

    def _releases_for(self, minor: int) -> list[str]:
        """uv lists no versions, so pip is asked. Without a network, its last answer stands."""
        kept = self._cache / f"releases-py3.{minor}.txt"
        pip = python_of(made_once(self._cache / "pip", self._make_pip))
        words = "-Im pip index versions --only-binary=:all: --retries=1 paddlepaddle".split()
        command = [str(pip), *words, f"--python-version=3.{minor}"]
        done = subprocess.run(command, env=clean_variables(), capture_output=True, text=True)
        if listed := re.search(r"Available versions: (.*)", done.stdout):
            with suppress(OSError):
                kept.write_text(listed[1])
            return listed[1].split(", ")
        if not kept.exists():
            raise Refusal(done.stderr.strip())
        return kept.read_text().split(", ")

    def releases(self) -> list[str]:
        """Those that have a wheel for a Python that `choose` can come to, the oldest first."""
        minor = self._first().minor
        found = {*self._releases_for(minor)}
        if minor > _LAST_OF_PADDLE_2:
            found.update(self._releases_for(_LAST_OF_PADDLE_2))
        return sorted(found, key=lambda version: [int(one) for one in re.findall(r"\d+", version)])
