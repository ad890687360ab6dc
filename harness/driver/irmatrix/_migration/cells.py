"""Reads a notebook as one text of plain Python, without IPython."""

from __future__ import annotations

import ast
import re
import warnings
from typing import NamedTuple

from .._base.notebooks import read_cells

_WITH_PYTHON = re.compile(r"%%(time|timeit|capture|prun|python3?|(write)?file .*\.py)\b")
# What comes before the Python of such a line gives way to as many other characters.
_TIMED = re.compile(r"(\s*(?:[\w., ]+=\s*)?)(%(?:time|timeit|prun)(?: +-\w+(?: \d+)?)* +)(?=\S)")
_IPYTHON = re.compile(
    r"(\s*)([%!?]|[\w., ()\[\]]+=\s*[%!]|[\w.*]+\?+\s*$|"
    r"(pip|conda|cd|ls|cat|cp|mv|rm|mkdir|run|env|matplotlib) )"
)


class Notebook(NamedTuple):
    source: str  # each cell is at its lines of the file
    faults: list[tuple[int, str]]  # for each cell that is left out, a line and what is wrong


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def _translate(lines: list[str], index: int) -> bool:
    """Returns whether that line was one of IPython's."""
    timed, command = _TIMED.match(lines[index]), _IPYTHON.match(lines[index])
    if timed:
        filler = "" if "=" in timed[1] else "0;"
        lines[index] = timed[1] + filler.ljust(len(timed[2])) + lines[index][timed.end() :]
    elif command:
        last = index
        while lines[last].endswith("\\") and last + 1 < len(lines):
            last += 1
        lines[index : last + 1] = [command[1] + "pass"] + [""] * (last - index)
    return bool(timed or command)


def _as_python(source: str) -> list[str]:
    """Only a line that Python refuses is taken for IPython's: `% 1` may go on from the last."""
    lines = source.split("\n")
    if source.lstrip().startswith("%%") and not _WITH_PYTHON.match(source.lstrip()):
        return []  # it is in another language
    while True:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                ast.parse("\n".join(lines))
            return lines
        except SyntaxError as error:
            index = min(error.lineno or 1, len(lines)) - 1
            while index and lines[index - 1].endswith("\\"):
                index -= 1
            if not _translate(lines, index):
                raise


def read_notebook(path: str) -> Notebook:
    lines: list[str] = []
    faults = []
    for cell in read_cells(path):
        try:
            lines += [""] * (cell.line - 1 - len(lines)) + _as_python(cell.source)
        except SyntaxError as error:
            line = cell.line + (error.lineno or 1) - 1
            faults.append((line, f"its cell does not parse: {error.msg}"))
    return Notebook("\n".join(lines), faults)
