"""Reads the code of a Python file or a notebook, and says where in it an expression is."""

from __future__ import annotations

import ast
import functools
import re
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path
from typing import NamedTuple

from .._base.notebooks import NotebookError, read_cells
from .facts import Position


def read_source(path: str) -> str:
    """For a notebook, its Python cells, each at its lines of the file."""
    if not path.lower().endswith(".ipynb"):
        return decode_source(Path(path).read_bytes())
    lines: list[str] = []
    for cell in read_cells(path):
        code = re.sub(r"(?m)^(\s*)[%!].*", r"\1pass", cell.source)
        with suppress(SyntaxError):
            ast.parse(code)
            lines += [""] * (cell.line - 1 - len(lines)) + code.split("\n")
    return "\n".join(lines)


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
