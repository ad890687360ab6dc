"""Seeds a child's cases and notes their values and the files that they write."""

from __future__ import annotations

import importlib
import os
import random
from collections import Counter
from contextlib import suppress
from typing import Any, Callable

import numpy.random

from ..._base.protocol import (
    Request,
)
from ..replay.setup import CaseRecording
from ..steps.step import add_site
from .call_sites import CallSites
from .seeds import Seeds
from .value_log import ValueLog
from .write_sites import WriteSites
from .written import WrittenFiles


def _start_recording(request: Request, case_files: str) -> CaseRecording | None:
    """With `case_files`, it adds to the recording of the case that started this Python."""
    calls, path = request["values"]["calls"], (case_files or request["files"]) + ".calls"
    if not calls:
        return None
    if case_files:
        return CaseRecording(request["root"], calls == "kept", path)
    with suppress(FileNotFoundError):
        os.unlink(path)  # of a process that this one replaced
    add_site(os.environ)
    return CaseRecording(request["root"], calls == "kept", None if "share" in request else path)


class Watcher:
    def __init__(self, request: Request, seeds: Seeds | None = None, temporary: str = "") -> None:
        """A Python that a case has started gives its `seeds`, which have Python's and NumPy's
        generators already, and the case's `temporary` folder."""
        self._is_traced = request["values"]["trace"]
        self._is_nudged = request["values"]["nudge"]
        self._root = request["root"]
        self._seeds = seeds or Seeds(request["values"]["seed"])
        if not seeds:
            self._seeds.add(random)
            self._seeds.add(numpy.random)
        self._sites = CallSites(request["root"])
        self._log = ValueLog(request["files"] + ".log")
        self._log.discard()
        self._write_sites = WriteSites(request["files"] + ".sites", request["root"])
        self._watch_files(request["files"], temporary)
        self._forget_calls: Callable[[], None] = lambda: None
        self._recording = _start_recording(request, temporary)

    def _watch_files(self, files: str, temporary: str = "") -> None:
        self._written = WrittenFiles(files, temporary or files, self._root, self._write_sites)

    def attach_to_paddle(self) -> None:
        from ..replay import wrappers
        from .exits import Exits

        if self._recording:
            self._recording.attach_to_paddle()
        else:
            wrappers.install(None)
        self._seeds.add(importlib.import_module("paddle"))
        self._write_sites.watch_paddle()
        if self._is_nudged:
            from . import nudge

            nudge.install()
        exits = Exits(self._sites, self._log)
        if self._is_traced:
            from .graphs import GraphTracer
            from .tracer import Tracer

            tracer = Tracer(self._sites, self._log)
            graphs = GraphTracer(tracer)
            exits.producer_of = graphs.producer_of
            self._forget_calls = tracer.reset
            graphs.install()
            tracer.install()
        exits.install()

    def move_log(self, request: Request) -> bool:
        """For a fork of a leader, whose shared imports have written no file."""
        self._write_sites.log = request["files"] + ".sites"
        self._watch_files(request["files"])
        has_calls = not self._recording or self._recording.move(request["files"] + ".calls")
        return self._log.move(request["files"] + ".log") and has_calls

    def begin_step(self, name: str) -> None:
        self._seeds.reset(name)

    def begin_case(self) -> None:
        if self._recording:
            self._recording.begin_case()

    def adopt_log(self, path: str, report: dict[str, Any]) -> None:
        self._log.adopt(path, report["dropped"], report["lost"])
        self._written.adopt(report["written"])

    def count_values(self) -> Counter[str]:
        """By FILE:LINE, from the root."""
        counts: Counter[str] = Counter()
        for file, line, count in self._log.counts():
            counts[f"{os.path.relpath(file, self._root)}:{line}"] += count
        return counts

    def end_process(self) -> dict[str, object]:
        """For `adopt_log`, in the case's own process."""
        return {**self._log.finish(), "written": self._written.hand_over()}

    def end_case(self, has_passed: bool) -> dict[str, object]:
        """Values from an import or a fixture go with the next case."""
        self._sites.reset()
        self._forget_calls()
        calls = self._recording and self._recording.end_case(has_passed)
        return {**self._log.finish(), "written": self._written.finish(), "calls": calls}
