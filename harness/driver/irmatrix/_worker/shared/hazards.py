"""Sees whether some code has left anything that forks would share or lose."""

from __future__ import annotations

import os
import random
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, Callable

from ..._base.places import DRIVER, is_installed, is_standard
from .. import tracing

_GENERATOR = vars(random)["_inst"]
_DRAWS = "draws random numbers without a seed"
# The kernel cannot tell what the project has made from these; libraries renew such things after a
# fork. Each has the modules of Python's through which the project's call may come.
_OF_ONE_PROCESS = [
    (os, "getpid", [""], "asks for its process id"),
    (os, "register_at_fork", [""], "acts at a fork"),
    (os, "urandom", ["", "uuid"], "makes a unique name"),
    (random, "_urandom", ["secrets"], "makes a unique name"),
    (_GENERATOR, "_randbelow", ["random"], _DRAWS),
]
_WORDS = 624  # in the state of a Mersenne Twister, before its position

Generators = dict[Any, tuple[int, ...]]


def open_files() -> dict[int, str]:
    found = {}
    for name in os.listdir("/proc/self/fd"):
        with suppress(OSError):  # the listing's own
            found[int(name)] = os.readlink(f"/proc/self/fd/{name}")
    return found


def _has_child() -> bool:
    with suppress(ChildProcessError):
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        return True
    return False


def _held(own_files: str) -> dict[str, set[object]]:
    maps = Path("/proc/self/maps").read_bytes().splitlines()
    files = open_files().items()
    return {
        "starts a process": {"child"} if _has_child() else set(),
        "starts a thread": {*os.listdir("/proc/self/task")},
        "keeps a file open": {
            one for one in files if not one[1].startswith((own_files, os.devnull))
        },
        "makes shared memory": {line for line in maps if b" rw-s " in line},
        "sets a timer": {"timer"} if signal.getitimer(signal.ITIMER_REAL)[0] else set(),
    }


def generator_states() -> Generators:
    """Of Python's global generator and NumPy's, by their modules."""
    states: Generators = {random: random.getstate()[1]}
    if numpy := sys.modules.get("numpy.random"):
        _, words, position, *_ = numpy.get_state()
        states[numpy] = (*words.tolist(), position)
    return states


def is_unseeded(generator: object, first: Generators) -> bool:
    """A seed gives quite other words, where a few draws keep them or turn them once."""
    words, probe = first[generator][:_WORDS], random.Random()
    probe.setstate((3, (*words, _WORDS), None))
    probe.random()
    return generator_states()[generator][:_WORDS] in (words, probe.getstate()[1][:_WORDS])


def _is_projects(path: str) -> bool:
    return not (is_installed(path) or is_standard(path) or path.startswith(("<", DRIVER)))


class Hazards:
    """Make one before the code runs, and ask it afterwards."""

    def __init__(self, log: str, own_files: str, unseeded: Generators) -> None:
        self._log, self._own_files, self._unseeded = log, own_files, unseeded
        self._asked: str | None = None
        self.uses_folder = False
        with tracing.paused():
            self._before = _held(own_files)
            self._log_start = os.path.getsize(log)
        self._originals = [getattr(owner, name) for owner, name, *_ in _OF_ONE_PROCESS]
        for owner, name, ways, hazard in _OF_ONE_PROCESS:
            setattr(owner, name, self._spy(getattr(owner, name), ways, hazard))
        read_name = self._spy(list.__getitem__, [""], "reads sys.argv")

        class Arguments(list[str]):
            def __getitem__(self, at: Any) -> Any:
                return (read_name if at in (0, slice(None)) else list.__getitem__)(self, at)

        sys.argv = Arguments(sys.argv)

    def _spy(self, original: Any, ways: list[str], hazard: str) -> Callable[..., Any]:
        def spy(*args: Any, **kwargs: Any) -> Any:
            frame: Any = sys._getframe(1 + (original is list.__getitem__))
            way = ""
            while frame.f_back and is_standard(frame.f_code.co_filename):
                way, frame = frame.f_globals.get("__name__"), frame.f_back
            while frame.f_globals.get("__name__") == "psutil":  # it keeps the id for its caller
                frame = frame.f_back
            if way in ways and _is_projects(frame.f_code.co_filename):
                if hazard != _DRAWS or is_unseeded(random, self._unseeded):
                    self._asked = hazard
            return original(*args, **kwargs)

        return spy

    def _from_log(self) -> str | None:
        for event in Path(self._log).read_bytes()[self._log_start :].split(b"\0"):
            kind, text = chr(event[0]) if event else "", os.fsdecode(event.partition(b" ")[2])
            self.uses_folder |= kind == "C" or (kind, text) == ("V", "PWD")
            if (kind, text) == ("V", "TMPDIR"):
                return "reads TMPDIR, which each file has its own of"
            is_ours = "/__pycache__" in text or text.startswith((self._own_files, "/dev/"))
            if kind == "W" and not is_ours:
                return f"writes {text}"
        return None

    def found(self) -> str | None:
        """Words that fit "NAME is not shared, because it ..."."""
        for (owner, name, *_), original in zip(_OF_ONE_PROCESS, self._originals):
            setattr(owner, name, original)
        sys.argv = list(sys.argv)
        with tracing.paused():
            if (
                not _has_child()
            ):  # OpenBLAS ends its threads at a fork, and starts them when it must
                os.waitpid(os.fork() or os._exit(0), 0)
            for hazard, held in _held(self._own_files).items():
                if held - self._before[hazard]:
                    return hazard
            return self._asked or self._from_log()
