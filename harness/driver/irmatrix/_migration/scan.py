"""Finds, without running them, the lines of some files that the new Paddle would break."""

from __future__ import annotations

import ast
import functools
import re
import warnings
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from .._base.notebooks import NotebookError
from .causes import SubclassClash
from .changes import Changes
from .finding import Finding
from .source import line_of, lines_of, read_source
from .walker import Walker

MAX_BYTES = 16 << 20
_SILENCER = re.compile(r"#.*\birmatrix:\s*ignore\b", re.IGNORECASE)


SomeWalker = TypeVar("SomeWalker", bound=Walker)


class Scanned(NamedTuple):
    suspects: list[Finding]  # in the file's order
    calls: list[str]


class Unreadable(Exception):
    """With the line, and what is wrong."""


class _LineWalker(Walker):
    def __init__(self, changes: Changes, path: str, source: str) -> None:
        super().__init__(changes, path, source)
        self.lines: set[int] = set()

    def visit(self, node: ast.AST) -> None:
        first = getattr(node, "lineno", 0)
        last = first if hasattr(node, "body") else getattr(node, "end_lineno", None) or first
        self.lines.update(range(first, last + 1))
        super().visit(node)


def _walk(kind: type[SomeWalker], path: str, changes: Changes) -> SomeWalker:
    try:
        if Path(path).stat().st_size > MAX_BYTES:
            raise Unreadable(1, f"it is over the limit of {MAX_BYTES >> 20} MiB")
        source = read_source(path)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            module = ast.parse(source)
        walker = kind(changes, path, source)
        walker.run(module)
        return walker
    except SyntaxError as error:
        raise Unreadable(error.lineno or 1, f"it does not parse: {error.msg}") from None
    except RecursionError:
        raise Unreadable(1, "its code is nested too deeply") from None
    except NotebookError:
        return kind(changes, path, "")
    except (OSError, ValueError) as error:
        raise Unreadable(1, f"it cannot be read: {error}") from None


def findings_in(path: str, changes: Changes) -> list[Finding]:
    return _walk(Walker, path, changes).findings


@functools.cache
def lines_for_new_paddle(path: str, changes: Changes) -> set[int] | None:
    """Those that are behind no test for another Paddle. None if the file cannot be read."""
    with suppress(Unreadable):
        return _walk(_LineWalker, path, changes).lines or None
    return None


def is_silenced(finding: Finding) -> bool:
    assert finding.span
    path, line, _, end_line, _ = finding.span
    is_of_method = isinstance(finding.cause, SubclassClash)  # its body does not count
    own = lines_of(path)[line - 1 : line if is_of_method else end_line]
    above = line_of(path, line - 1)
    return any(map(_SILENCER.search, [above, *own] if above.lstrip()[:1] == "#" else own))


def scan_file(path: str, changes: Changes) -> Scanned:
    """An import of several names from a module that is gone counts once."""
    distinct = {}
    walker = _walk(Walker, path, changes)
    for finding in walker.findings:
        assert finding.span and finding.cause
        _, line, column, end_line, end_column = finding.span
        summary = finding.cause.words(changes.versions).summary
        distinct[line, column or 0, end_line, end_column or 0, summary] = finding
    suspects = [distinct[key] for key in sorted(distinct) if not is_silenced(distinct[key])]
    return Scanned(suspects, walker.calls)
