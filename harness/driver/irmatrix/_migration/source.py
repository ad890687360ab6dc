"""Reads the code of a Python file or a notebook, and says where in it an expression is."""

from __future__ import annotations

import functools
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path
from typing import NamedTuple

from .._base.notebooks import NotebookError
from .cells import is_notebook, read_notebook
from .facts import Position


def read_source(path: str) -> str:
    if is_notebook(path):
        return read_notebook(path).source
    return decode_source(Path(path).read_bytes())


@functools.cache
def lines_of(path: str) -> list[str]:
    with suppress(OSError, ValueError, SyntaxError, NotebookError):
        return read_source(path).split("\n")
    return []


def line_of(path: str, line: int) -> str:
    return "".join(lines_of(path)[line - 1 : line])


class Span(NamedTuple):
    """Lines and characters count from 1, and `end_column` is just past the end."""

    file: str
    line: int
    column: int | None
    end_line: int
    end_column: int | None


def _column(path: str, line: int, offset: int | None) -> int | None:
    text = line_of(path, line).encode(errors="replace")
    if offset is None or offset > len(text):
        return None
    return len(text[:offset].decode(errors="replace")) + 1


def span_at(path: str, position: Position) -> Span:
    line, end_line, start, end = position
    column, end_column = _column(path, line, start), _column(path, end_line, end)
    if column is None or end_column is None:
        return Span(path, line, None, end_line, None)
    return Span(path, line, column, end_line, end_column)
