"""What happened in one case or fixture, in the words that the runner gets."""

from __future__ import annotations

import os
import re
import traceback
from typing import NamedTuple

_WORST_LAST = ("skip", "pass", "xfail", "xpass", "fail", "error")
_MAX_CHARACTERS = 32_000
_MAX_IN_CAUSE = 300
_DRIVER = os.path.dirname(os.path.abspath(__file__))


class Outcome(NamedTuple):
    verdict: str
    message: str = ""
    line: int = 0


def clip(text: str) -> str:
    half = _MAX_CHARACTERS // 2
    return text if len(text) <= _MAX_CHARACTERS else f"{text[:half]}\n[...]\n{text[-half:]}"


def worst(outcomes: list[Outcome]) -> Outcome:
    """The worst verdict, with the message of every outcome that is as red."""
    first = max(outcomes, key=lambda outcome: _WORST_LAST.index(outcome.verdict))
    others = [o.message for o in outcomes if o is not first and o.verdict in ("fail", "error")]
    return first._replace(message=clip("\n\n".join([first.message, *others])))


def cause_of(error: BaseException) -> str:
    """One line. Paddle and NumPy often start their messages with something other than the cause."""
    try:
        text = clip(str(error))
    except Exception:
        text = "(a message that cannot be printed)"
    text = text.rpartition("Error Message Summary:")[2]
    lines = [line.strip() for line in text.splitlines() if line.strip(" \t-=")]
    if lines and lines[0].startswith(("In user code", "In transformed code")):
        lines = [line for line in lines if re.match(r"\w*(Error|Exception)\b", line)] or lines
    return ": ".join([type(error).__name__, *lines[:1]])[:_MAX_IN_CAUSE]


def failing_line(error: BaseException, test_file: str) -> int:
    if isinstance(error, SyntaxError) and error.filename == test_file:
        return error.lineno or 0
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == test_file]
    return lines[-1] if lines else 0


def _is_machinery(filename: str) -> bool:
    folder = os.path.dirname(filename)
    in_unittest = os.path.basename(folder) == "unittest" and "site-packages" not in folder
    return in_unittest or folder == _DRIVER or filename.startswith("<frozen importlib")


def from_exception(verdict: str, error: BaseException, test_file: str, label: str = "") -> Outcome:
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if not _is_machinery(frame.filename)]
    parts = [cause_of(error), label, "".join(report.format()).rstrip()]
    return Outcome(verdict, clip("\n".join(filter(None, parts))), failing_line(error, test_file))
