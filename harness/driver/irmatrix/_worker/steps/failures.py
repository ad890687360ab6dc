"""The failures within a step. Any of its processes can add one."""

from __future__ import annotations

import importlib
import json
import linecache
import os
import re
import threading
import time
from contextlib import suppress
from typing import Any, NamedTuple

from ..._base.places import is_own
from ..outcome import Outcome, from_exception

FOLDER_VARIABLE = "IRMATRIX_STEP"


class Failure(NamedTuple):
    source: str  # what failed, in words that are the same in every column
    outcome: Outcome
    time: float = 0


def is_echo(outcome: Outcome) -> bool:
    """Whether it may only pass on the failure of another process."""
    if outcome.exception in (None, "SystemExit", "CalledProcessError"):
        return outcome.verdict == "fail"
    last = outcome.frames[-1] if outcome.frames else None
    line = linecache.getline(last["file"], last["line"]) if last else ""
    return bool(re.search(r"\b(raise|assert)\b", line)) and not (outcome.facts or {}).get("inside")


def exit_outcome(leaving: SystemExit) -> Outcome | None:
    """An exit from an `except` block stands for the error that was caught, even with status 0."""
    caught = leaving.__context__
    if isinstance(caught, Exception):
        return from_exception("fail", caught, f"it caught this, and called exit({leaving.code!r})")
    return None if leaving.code in (None, 0) else from_exception("fail", leaving)


class Failures:
    def __init__(self, folder: str, root: str) -> None:
        self._path = os.path.join(folder, "failures")
        self._root = root

    def add(self, source: str, outcome: Outcome) -> None:
        with suppress(OSError), open(self._path, "ab", buffering=0) as log:
            log.write(json.dumps(Failure(source, outcome, time.time())).encode() + b"\n")

    def read(self) -> list[Failure]:
        found = []
        with suppress(OSError, ValueError), open(self._path, "rb") as log:
            for source, fields, when in map(json.loads, log):
                found.append(Failure(source, Outcome(*fields), when))
        return found

    def _add_if_own(self, source: str, error: BaseException | None) -> None:
        """A library's own workers fail now and then as they are shut down."""
        if isinstance(error, Exception):
            outcome = from_exception("fail", error)
            if any(is_own(frame["file"], self._root) for frame in outcome.frames):
                self.add(source, outcome)

    def watch_workers(self) -> None:
        """A thread or a process of multiprocessing only prints the error that ends it."""
        process: Any = importlib.import_module("multiprocessing.process")
        show, bootstrap = threading.excepthook, process.BaseProcess._bootstrap

        def note_and_show(args: threading.ExceptHookArgs) -> None:
            self._add_if_own("a thread", args.exc_value)
            show(args)

        def bootstrap_noting(worker: Any, *args: Any, **kwargs: Any) -> Any:
            run = worker.run

            def run_noting() -> None:
                try:
                    run()
                except Exception as error:
                    self._add_if_own("a process of multiprocessing", error)
                    raise

            worker.run = run_noting
            return bootstrap(worker, *args, **kwargs)

        threading.excepthook = note_and_show
        process.BaseProcess._bootstrap = bootstrap_noting
