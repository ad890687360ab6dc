"""Finds, without running them, the lines of some files that the new Paddle would break."""

from __future__ import annotations

import ast
import re
import warnings
from pathlib import Path

from .._base.notebooks import NotebookError
from .causes import SubclassClash
from .changes import Changes
from .finding import Finding
from .source import line_of, lines_of, read_source
from .walker import Walker

MAX_BYTES = 16 << 20
_SILENCER = re.compile(r"#.*\birmatrix:\s*ignore\b", re.IGNORECASE)


class Unreadable(Exception):
    """With the line, and what is wrong."""


def findings_in(path: str, changes: Changes) -> list[Finding]:
    try:
        if Path(path).stat().st_size > MAX_BYTES:
            raise Unreadable(1, f"it is over the limit of {MAX_BYTES >> 20} MiB")
        source = read_source(path)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            module = ast.parse(source)
        return Walker(changes, path, source).run(module)
    except SyntaxError as error:
        raise Unreadable(error.lineno or 1, f"it does not parse: {error.msg}") from None
    except RecursionError:
        raise Unreadable(1, "its code is nested too deeply") from None
    except NotebookError:
        return []
    except (OSError, ValueError) as error:
        raise Unreadable(1, f"it cannot be read: {error}") from None


def _is_silenced(finding: Finding) -> bool:
    assert finding.span
    path, line, _, end_line, _ = finding.span
    is_of_method = isinstance(finding.cause, SubclassClash)  # its body does not count
    own = lines_of(path)[line - 1 : line if is_of_method else end_line]
    above = line_of(path, line - 1)
    return any(map(_SILENCER.search, [above, *own] if above.lstrip()[:1] == "#" else own))


def suspects_in(path: str, changes: Changes) -> list[Finding]:
    """In the file's order. An import of several names from a module that is gone counts once."""
    distinct = {}
    for finding in findings_in(path, changes):
        assert finding.span and finding.cause
        _, line, column, end_line, end_column = finding.span
        summary = finding.cause.words(changes.versions).summary
        distinct[line, column or 0, end_line, end_column or 0, summary] = finding
    return [distinct[key] for key in sorted(distinct) if not _is_silenced(distinct[key])]
