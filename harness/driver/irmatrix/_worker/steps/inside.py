"""Runs in each Python that a step starts. It leaves what it sees in the step's folder."""

from __future__ import annotations

import atexit
import builtins
import faulthandler
import importlib
import json
import os
import random
import signal
import sys
import time
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from itertools import count
from pathlib import Path
from types import ModuleType, TracebackType
from typing import TYPE_CHECKING, Any, Callable

from ..._base.protocol import Request
from ..._migration.facts import forget_warnings, watch_warnings
from ..outcome import from_exception
from ..replay import VARIABLE as RECORDING_VARIABLE
from ..shortfall.course import Follower
from ..signal_stack import use_signal_stack
from ..values.seeds import Seeds, seed_for
from .failures import FOLDER_VARIABLE, Failures, exit_outcome
from .step import spare_paths

if TYPE_CHECKING:
    from ..values.watcher import Watcher


class _AfterImport:
    """Leaves the import itself to the program, which may have to set variables first."""

    def __init__(self, name: str, action: Callable[[ModuleType], None]) -> None:
        self._name, self._action = name, action
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name != self._name:
            return None
        others = sys.meta_path[sys.meta_path.index(self) + 1 :]
        spec: Any = next(filter(None, (one.find_spec(name, path, target) for one in others)), None)
        if not spec or not spec.loader:
            return None
        execute = spec.loader.exec_module

        def execute_and_act(module: ModuleType) -> None:
            execute(module)
            if self in sys.meta_path:
                sys.meta_path.remove(self)
                self._action(module)

        spec.loader.exec_module = execute_and_act
        found: ModuleSpec = spec
        return found


class _LastResort:
    """Finds a top-level module in these folders, but only if nothing else has it."""

    def __init__(self, folders: list[str]) -> None:
        self._folders = folders

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        return None if path else PathFinder.find_spec(name, self._folders)


class _Process:
    def __init__(self, folder: str, request: Request) -> None:
        self._request = request
        self._step_stack = request["files"] + ".stack"
        self._pid = os.getpid()
        self._temporary = request["files"]
        # By these names, the ranks of a distributed job come in the same order in every column.
        rank = os.environ.get("PADDLE_TRAINER_ID", "").replace("/", "")
        self._files = request["files"] = f"{folder}/{rank:0>6}-{time.time_ns()}-{self._pid}"
        self._failures = Failures(folder, request["root"])
        self._start = os.getcwd()
        self._watcher: Watcher | None = None
        self._follower = Follower(request["root"]) if request.get("follows") else None
        self._leaving: SystemExit | None = None
        self._has_ended = False

    def _program(self) -> str:
        first = sys.argv[0] if sys.argv else ""
        if first in ("", "-", "-c", "-m"):
            return "python -c"
        path = os.path.normpath(os.path.join(self._start, first))
        inner = os.path.relpath(path, self._request["root"])
        is_outside = inner.startswith("..") or "site-packages/" in inner
        return os.path.basename(path.removesuffix("/__main__.py")) if is_outside else inner

    def _own_name(self) -> str:
        """The same in every column, but not for two runs of one program."""
        program = os.path.basename(sys.argv[0] if sys.argv else "")[:100]
        name = f"{self._files.rpartition('-')[0].rpartition('-')[0]}-{program}"
        for number in count():
            with suppress(FileExistsError), open(f"{name}-{number}.began", "x"):
                break
        return f"{os.path.basename(self._request['file'])} {os.path.basename(name)} {number}"

    def _watch_errors(self) -> None:
        show = sys.excepthook

        def note_and_show(
            kind: type[BaseException], error: BaseException, trace: TracebackType | None
        ) -> None:
            show(kind, error, trace)
            if not sys._getframe().f_back:  # else an extension only prints it, and goes on
                self._leaving = None
                self._failures.add(self._program(), from_exception("fail", error))

        sys.excepthook = note_and_show

    def _watch_exit(self, owner: ModuleType, name: str) -> None:
        """Nothing else tells an exit handler the status."""
        leave = getattr(owner, name)

        def note_and_leave(code: object = None) -> None:
            try:
                leave(code)
            except SystemExit as leaving:
                self._leaving = leaving
                raise

        setattr(owner, name, note_and_leave)

    def _on_paddle(self, paddle: ModuleType) -> None:
        forget_warnings()  # those of the import are no advice on a later failure
        # Paddle's import has replaced any handlers of fatal signals.
        with suppress(OSError):
            stack = os.open(self._files + ".stack", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
            os.write(stack, os.fsencode(self._program()) + b"\n")
            faulthandler.enable(stack, all_threads=False)
            use_signal_stack()
            # At the time limit, this shows where it hangs.
            stack = os.open(self._step_stack, os.O_WRONLY | os.O_APPEND)
            faulthandler.register(signal.SIGTERM, stack, chain=True)
        if "values" in self._request:
            from ..values.watcher import Watcher

            self._watcher = Watcher(self._request, self._seeds, self._temporary)
            self._watcher.attach_to_paddle()
        if "shims" in self._request.get("experiment", {}):
            from ..._migration import shims

            shims.install(self._request["experiment"], self._request["root"])

    def _end(self) -> None:
        if self._has_ended or os.getpid() != self._pid:
            return
        self._has_ended = True
        if self._follower:
            course = self._follower.stop()
            Path(self._files + ".course").write_text(json.dumps(course))
        trace = self._leaving.__traceback__ if self._leaving else None
        if self._leaving and trace and not trace.tb_frame.f_back:  # so nothing caught it
            outcome = exit_outcome(self._leaving)
            if outcome:
                self._failures.add(self._program(), outcome)
        if self._watcher:
            Path(self._files + ".ended").write_text(json.dumps(self._watcher.end_process()))

    def begin(self) -> None:
        watch_warnings()
        self._watch_errors()
        self._failures.watch_workers()
        for owner, name in ((sys, "exit"), (builtins, "exit"), (builtins, "quit")):
            if hasattr(owner, name):
                self._watch_exit(owner, name)
        leave_at_once = os._exit

        def end_and_leave(status: int) -> None:
            try:
                self._end()
            finally:
                leave_at_once(status)

        os._exit = end_and_leave  # type: ignore[assignment]
        atexit.register(self._end)  # the first to be registered is the last to run
        if "values" in self._request:
            self._seeds = Seeds(seed_for(self._request["values"]["seed"], self._own_name()))
            self._seeds.add(random)
            _AfterImport("numpy.random", self._seeds.add)
        _AfterImport("paddle", self._on_paddle)
        sys.meta_path.append(_LastResort(spare_paths(self._request)))
        if self._follower:
            self._follower.start()


def _record_for_test(paddle: ModuleType) -> None:
    from ..replay.setup import CaseRecording

    recording = CaseRecording.of_parent()
    if recording:
        recording.attach_to_paddle()


def start() -> None:
    if "IRMATRIX_COVERAGE" in os.environ:
        importlib.import_module("irmatrix._worker.coverage").start()
    folder = os.environ.get(FOLDER_VARIABLE)
    if folder and os.path.isdir(folder):
        _Process(folder, json.loads(Path(folder, "request").read_text())).begin()
    elif RECORDING_VARIABLE in os.environ:
        _AfterImport("paddle", _record_for_test)
