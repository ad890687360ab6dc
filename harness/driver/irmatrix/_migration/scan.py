"""Finds, without running them, the lines of some files that the new Paddle would break."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path

from .._base.notebooks import NotebookError, read_cells
from .._channel import Message
from .changes import Changes
from .walker import Finding, Walker

MAX_BYTES = 16 << 20
_SILENCER = re.compile(r"#.*\birmatrix:\s*ignore\b", re.IGNORECASE)


class Unreadable(Exception):
    """With the line, and what is wrong."""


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


def findings_in(path: str, changes: Changes) -> tuple[list[Finding], list[str]]:
    """With the file's lines."""
    try:
        if Path(path).stat().st_size > MAX_BYTES:
            raise Unreadable(1, f"it is over the limit of {MAX_BYTES >> 20} MiB")
        source = read_source(path)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            module = ast.parse(source)
        return Walker(changes, source).run(module), source.split("\n")
    except SyntaxError as error:
        raise Unreadable(error.lineno or 1, f"it does not parse: {error.msg}") from None
    except RecursionError:
        raise Unreadable(1, "its code is nested too deeply") from None
    except NotebookError:
        return [], []
    except (OSError, ValueError) as error:
        raise Unreadable(1, f"it cannot be read: {error}") from None


def scan(paths: Sequence[str], changes: Changes) -> Message:
    suspects, skipped = [], []
    for path in paths:
        try:
            findings, lines = findings_in(path, changes)
        except Unreadable as fault:
            skipped.append({"file": path, "line": fault.args[0], "reason": fault.args[1]})
            continue
        distinct = {(one.line, one.cause.summary): one for one in findings}
        for _, (line, last_line, cause, _) in sorted(distinct.items()):
            own = lines[line - 1 : line if cause.id == "subclass-clash" else last_line]
            above = [
                text for text in lines[max(line - 2, 0) : line - 1] if text.lstrip()[:1] == "#"
            ]
            if not any(map(_SILENCER.search, [*above, *own])):
                place = {"file": path, "line": line, "source": lines[line - 1].strip()}
                suspects.append({**place, **cause._asdict()})
    return {"suspects": suspects, "skipped": skipped}
