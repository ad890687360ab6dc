"""Finds, without running them, the lines of some files that the new Paddle would break."""

from __future__ import annotations

import ast
import functools
import gc
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple, TypeVar

from .causes import OvertakenPatch, SubclassClash, needs_pir
from .changes import Changes
from .finding import Finding
from .flow.evaluator import Flow
from .modules import Module, Unreadable, load
from .source import line_of, lines_of, span_at
from .walker import Walker, turns_pir_off

_FILES_AT_ONCE = 2000  # a syntax tree takes some thirty times the room of its text
_SILENCER = re.compile(r"#.*\birmatrix:\s*ignore\b", re.IGNORECASE)

SomeWalker = TypeVar("SomeWalker", bound=Walker)


class Scanned(NamedTuple):
    suspects: list[Finding]  # in the order of the files and their lines
    calls: dict[str, list[str]]  # by file
    patches: list[OvertakenPatch]  # most do no harm, so only an experiment blames one
    skipped: list[tuple[str, int, str]]  # a file, a line, and what is wrong


class _LineWalker(Walker):
    def __init__(self, changes: Changes, module: Module) -> None:
        super().__init__(changes, module)
        self.lines: set[int] = set()
        self.with_fallback: set[int] = set()

    def visit(self, node: ast.AST) -> None:
        first = getattr(node, "lineno", 0)
        last = first if hasattr(node, "body") else getattr(node, "end_lineno", None) or first
        self.lines.update(range(first, last + 1))
        if self.is_caught({"TypeError", "ValueError"}):
            self.with_fallback.add(first)
        super().visit(node)


def _walk(kind: type[SomeWalker], path: str, changes: Changes) -> SomeWalker:
    walker = kind(changes, load(path))
    try:
        walker.run()
    except RecursionError:
        raise Unreadable(1, "its code is nested too deeply") from None
    return walker


@functools.cache
def _lines(path: str, changes: Changes) -> tuple[set[int], set[int]]:
    with suppress(Unreadable):
        walker = _walk(_LineWalker, path, changes)
        return walker.lines, walker.with_fallback
    return set(), set()


def lines_for_new_paddle(path: str, changes: Changes) -> set[int] | None:
    """Those that are behind no test for another Paddle. None if the file cannot be read."""
    return _lines(path, changes)[0] or None


def _follow(flow: Flow, path: str) -> None:
    with suppress(RecursionError):
        if "paddle" in load(path).source:
            flow.read(load(path))


def _of_flow(flow: Flow, changes: Changes) -> Iterator[Finding]:
    for name, path, position in sorted(flow.events):
        for change in changes.since_old:
            if name not in change.events or (needs_pir(change) and turns_pir_off(load(path))):
                continue
            lines, with_fallback = _lines(path, changes)
            if position[0] in lines and not (change.error and position[0] in with_fallback):
                yield Finding(change, span_at(path, position), "source")


def findings_in(path: str, callers: Iterable[str], changes: Changes) -> list[Finding]:
    """Those of one file, and those that following it and its callers leads to."""
    flow = Flow()
    for caller in (*callers, path):
        with suppress(Unreadable):
            _follow(flow, caller)
    return [*_walk(Walker, path, changes).findings, *_of_flow(flow, changes)]


def is_silenced(finding: Finding) -> bool:
    assert finding.span
    path, line, _, end_line, _ = finding.span
    is_of_method = isinstance(finding.cause, SubclassClash)  # its body does not count
    own = lines_of(path)[line - 1 : line if is_of_method else end_line]
    above = line_of(path, line - 1)
    return any(map(_SILENCER.search, [above, *own] if above.lstrip()[:1] == "#" else own))


def scan_files(paths: list[str], changes: Changes) -> Scanned:
    """An import of several names from a module that is gone counts once."""
    flow, findings, calls, patches, skipped = Flow(), [], {}, [], []
    for number, path in enumerate(paths, 1):
        if number % _FILES_AT_ONCE == 0:
            flow.forget_modules()
            load.cache_clear()
            gc.collect()
        try:
            walker = _walk(Walker, path, changes)
        except Unreadable as fault:
            skipped.append((path, fault.args[0], fault.args[1]))
            continue
        _follow(flow, path)
        findings += walker.findings
        calls[path] = walker.calls
        patches += walker.patches
        skipped += [(path, *fault) for fault in load(path).faults]
    distinct = {}
    for finding in (*findings, *_of_flow(flow, changes)):
        assert finding.span and finding.cause
        path, line, column, end_line, end_column = finding.span
        summary = finding.cause.words(changes.versions).summary
        if path in calls:
            distinct[path, line, column or 0, end_line, end_column or 0, summary] = finding
    suspects = [distinct[key] for key in sorted(distinct) if not is_silenced(distinct[key])]
    return Scanned(suspects, calls, patches, skipped)
