"""Seeds a child's cases and notes their values and the files that they write."""

from __future__ import annotations

import importlib
import os
import random
from collections import Counter
from typing import Any, Callable

import numpy.random

from ..._base.protocol import (
    Request,
)
from .call_sites import CallSites
from .seeds import Seeds
from .value_log import ValueLog
from .write_sites import WriteSites
from .written import WrittenFiles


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

    def _watch_files(self, files: str, temporary: str = "") -> None:
        self._written = WrittenFiles(files, temporary or files, self._root, self._write_sites)

    def attach_to_paddle(self) -> None:
        from .exits import Exits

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
        return self._log.move(request["files"] + ".log")

    def begin_step(self) -> None:
        self._seeds.reset()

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

    def end_case(self) -> dict[str, object]:
        """Values from an import or a fixture go with the next case."""
        self._sites.reset()
        self._forget_calls()
        return {**self._log.finish(), "written": self._written.finish()}
