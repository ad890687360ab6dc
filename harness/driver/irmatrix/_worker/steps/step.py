"""Prepares for the Pythons that a step starts, and gathers what they have left."""

from __future__ import annotations

import json
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterator, MutableMapping
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..._base.places import DRIVER
from ..._base.protocol import Frame, Request
from ..outcome import Outcome
from .failures import FOLDER_VARIABLE, Failure, Failures, is_echo

_SITE = os.path.join(os.path.dirname(__file__), "site")

# Shell scripts often set PYTHONPATH afresh, and an interpreter need not have all these names.
_PYTHON = """#!/bin/sh
case ":$PYTHONPATH:" in
*:{site}:*) ;;
*) export PYTHONPATH={site}:{driver}"${{PYTHONPATH:+:$PYTHONPATH}}" ;;
esac
exec {python} "$@"
"""


def add_site(variables: MutableMapping[str, str]) -> None:
    """Makes each Python that gets these variables run `inside.start`."""
    if _SITE not in variables["PYTHONPATH"].split(":"):
        variables["PYTHONPATH"] = f"{_SITE}:{variables['PYTHONPATH']}"


def spare_paths(request: Request) -> list[str]:
    """`upgrade` adds these unasked, so they must hide nothing that a typed command would import."""
    assumed = (request["root"], os.path.join(request["root"], "src"))
    return [path for path in request["paths"][1:] if "shell_command" in request and path in assumed]


def blamed_on(failure: Failure, remark: str) -> Outcome:
    """The failure's outcome, with a remark below its headline."""
    headline, _, rest = failure.outcome.message.partition("\n")
    return failure.outcome._replace(message=f"{headline}\nin {failure.source}; {remark}\n{rest}")


def _read_crash(path: Path) -> Failure | None:
    source, _, stack = os.fsdecode(path.read_bytes()).partition("\n")
    if not stack:
        return None
    signal = stack.partition("\n")[0].removeprefix("Fatal Python error: ")
    stack = re.sub(r"(?m)^(  File \"<frozen importlib|Extension modules:).*\n", "", stack).strip()
    # faulthandler writes what is not ASCII as escapes.
    frames: list[Frame] = [
        {"file": file.encode().decode("unicode_escape"), "line": int(line), "function": name}
        for file, line, name in re.findall(r'File "(.+)", line (\d+) in (\S+)', stack)
    ]
    headline = f"{source} crashed: {signal}"
    outcome = Outcome("crash", f"{headline}\n{stack}", [headline], frames=frames[::-1])
    return Failure(source, outcome, path.stat().st_mtime)


def _time_of(path: str) -> float | None:
    return os.path.getmtime(path) if os.path.exists(path) else None


class Step:
    def __init__(self, request: Request) -> None:
        self._folder = Path(request["files"] + ".step")
        self.failures = Failures(str(self._folder), request["root"])
        self._paddle = getattr(find_spec("paddle"), "origin", None) or ""
        self._installed = _time_of(self._paddle)
        shutil.rmtree(self._folder, ignore_errors=True)  # of a process that this one replaced
        (self._folder / "bin").mkdir(parents=True)
        (self._folder / "request").write_text(json.dumps(request))
        places = {"site": _SITE, "driver": str(Path(DRIVER).parent), "python": sys.executable}
        text = _PYTHON.format(**{key: shlex.quote(value) for key, value in places.items()})
        for name in ("python", "python3", "python{}.{}".format(*sys.version_info)):
            (self._folder / "bin" / name).write_bytes(os.fsencode(text))
            (self._folder / "bin" / name).chmod(0o700)

    def set_variables(self, variables: MutableMapping[str, str]) -> None:
        variables[FOLDER_VARIABLE] = str(self._folder)
        variables["PATH"] = f"{self._folder}/bin:{variables.get('PATH', os.defpath)}"
        add_site(variables)
        variables["PYTHONUNBUFFERED"] = "1"

    def read_all(self, suffix: str) -> Iterator[tuple[Path, Any]]:
        """The JSON that each process has written as it ended."""
        for path in sorted(self._folder.glob("*" + suffix)):
            with suppress(ValueError):  # a process that was left running is still writing it
                yield path, json.loads(path.read_text())

    def other_paddle(self) -> Outcome | None:
        """With a Python of its own, the step says nothing about this column."""
        if _time_of(self._paddle) != self._installed:
            return Outcome("error", "the column's Paddle was replaced meanwhile, as by pip install")
        log = self._folder / "paddles"
        for path in os.fsdecode(log.read_bytes()).split("\0")[:-1] if log.exists() else ():
            if os.path.realpath(path) != os.path.realpath(self._paddle):
                message = (
                    f"the step ran the Paddle in {os.path.dirname(path)}, and not the column's\n"
                    "Start Python as plain `python`, and a tool as `python -m TOOL`, without "
                    "activating another environment."
                )
                return Outcome("error", message)
        return None

    def all_failures(self) -> list[Failure]:
        crashes = filter(None, map(_read_crash, self._folder.glob("*.stack")))
        return sorted([*self.failures.read(), *crashes], key=lambda failure: failure.time)


def explain(outcome: Outcome, failures: list[Failure]) -> Outcome:
    """If the step only passes a failure on, the latest one within it is the step's own."""
    if not failures or not (is_echo(outcome) or outcome.verdict == "crash"):
        return outcome
    origins = [one for one in failures if not is_echo(one.outcome)]
    return blamed_on((origins or failures)[-1], "then " + outcome.message.partition("\n")[0])
