"""Sees whether an import has done something that a fork cannot share with its siblings."""

from __future__ import annotations

import logging
import os
import random
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, Callable

import numpy as np
import paddle

from ..._base.places import is_installed, is_standard
from ..._modes import ModeGuard
from .. import tracing

_PER_FILE_VARIABLES = (b"TMPDIR", b"PWD", b"PYTEST_VERSION")


def _threads() -> set[str]:
    return set(os.listdir("/proc/self/task"))


def _has_new_thread(before: set[str]) -> bool:
    """OpenBLAS ends its threads at a fork, and starts them again when it needs them."""
    if _threads() - before:
        child = os.fork()
        if child == 0:
            os._exit(0)
        os.waitpid(child, 0)
    return bool(_threads() - before)


def _children() -> list[str]:
    return [
        task.read_text() for task in Path("/proc/self/task").glob("*/children") if task.read_text()
    ]


def _tensors() -> object:
    programs = paddle.static.default_main_program(), paddle.static.default_startup_program()
    peak = paddle.base.core.host_memory_stat_peak_value("Allocated", 0)
    return peak, [len(program.global_block().ops) for program in programs]


def _generators() -> object:
    _, keys, *rest = np.random.get_state()
    own = paddle.base.core.default_cpu_generator()
    return keys.tobytes(), rest, own.initial_seed()


class _Arguments(list[str]):
    """Each file has its own path in sys.argv[0]."""

    was_read = False

    def __getitem__(self, index: Any) -> Any:
        self.was_read |= index == 0
        return super().__getitem__(index)


class Hazards:
    """Make one before each import, and ask it afterwards."""

    def __init__(self, log: str, uses_pytest: bool, wrapped: list[object]) -> None:
        self._log = log
        self._guard = ModeGuard([], restores=False)
        self._measures: dict[str, Callable[[], object]] = {
            "starts a thread": threading.active_count,
            "starts a process": _children,
            "keeps a file open": lambda: len(os.listdir("/proc/self/fd")),
            "runs or builds ops": _tensors,
            "changes Paddle's mode": lambda: (paddle.in_dynamic_mode(), paddle.get_default_dtype()),
            "seeds or draws random numbers": lambda: (random.getstate(), _generators()),
            "changes the working folder": os.getcwd,
            "keeps a function that --compare-values watches": lambda: [
                sys.getrefcount(function) for function in wrapped
            ],
        }
        if uses_pytest:  # under which basicConfig would have done nothing
            self._measures["configures logging"] = lambda: (
                logging.root.level,
                [*logging.root.handlers],
            )
        with tracing.paused():
            self._threads = _threads()
            self._before = {name: measure() for name, measure in self._measures.items()}
            self._log_start = os.path.getsize(log)
        tracing.log_everything_again(log)
        self._arguments = sys.argv = _Arguments(sys.argv)
        self._asked: str | None = None
        self._originals = [(os, "getpid"), (os, "urandom"), (random, "_urandom")]
        for owner, name in self._originals:
            setattr(owner, name, self._spy(getattr(owner, name), name))

    def _spy(self, original: Callable[..., Any], name: str) -> Callable[..., Any]:
        """Libraries that keep these renew them after a fork. A project's module rarely does."""

        def spy(*args: Any) -> Any:
            frame: Any = sys._getframe(1)
            passing = ("/numpy/random/", "/random.py", "/secrets.py", "/uuid.py")
            while any(part in frame.f_code.co_filename for part in passing):
                frame = frame.f_back
            path = frame.f_code.co_filename
            if not is_installed(path) and not is_standard(path) and not path.startswith("<"):
                self._asked = (
                    "asks for its process id" if name == "getpid" else "draws random numbers"
                )
            return original(*args)

        vars(spy)["original"] = original
        return spy

    def _from_log(self) -> tuple[str | None, bool]:
        with open(self._log, "rb") as log:
            log.seek(self._log_start)
            events = [(one[:1], one.partition(b" ")[2]) for one in log.read().split(b"\0")]
        hazard = None
        for kind, text in events:
            if kind == b"W" and b"/__pycache__" not in text and not text.startswith(b"/dev/"):
                hazard = f"writes {os.fsdecode(text)}"
            elif kind == b"V" and text in _PER_FILE_VARIABLES:
                hazard = hazard or f"reads {text.decode()}, which each file has its own of"
        return hazard, any(kind == b"C" for kind, _ in events)

    def found(self) -> tuple[str | None, bool]:
        """What the import does, if it is a hazard; and whether it depends on the working folder."""
        for owner, name in self._originals:
            with suppress(AttributeError):
                setattr(owner, name, getattr(owner, name).original)
        sys.argv = list(sys.argv)
        with tracing.paused():
            logged, uses_folder = self._from_log()
            changed = [
                name for name, measure in self._measures.items() if measure() != self._before[name]
            ]
            if self._guard.settle():
                changed.append("changes Paddle's mode")
            if self._arguments.was_read:
                changed.append("reads sys.argv")
            if not changed and _has_new_thread(self._threads):
                changed.append("starts a thread")
        return next(iter(changed), self._asked or logged), uses_folder
