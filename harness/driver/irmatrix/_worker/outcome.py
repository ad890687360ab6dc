"""What happened in one case or fixture. The runner derives the verdict from it."""

from __future__ import annotations

import os
import re
import traceback
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .._base.errors import STACK_HEADINGS, cause_of, clip
from .._base.origins import origin_of, quoted_traceback
from .._base.places import DRIVER, is_installed
from .._base.protocol import (
    Frame,
)
from .._migration.facts import facts_of
from .hints import hint_for

# A verdict, and whether the framework had the case marked to fail.
_WORST_LAST = (
    ("skip", False),
    ("unsupported", False),
    ("pass", False),
    ("fail", True),
    ("error", True),
    ("pass", True),
    ("fail", False),
    ("error", False),
)
_MAX_CAUSES = 100


class Outcome(NamedTuple):
    """The fields of a `result` message: see driver/PROTOCOL.md."""

    verdict: str
    message: str = ""
    causes: Sequence[str] = ()
    exception: str | None = None
    frames: Sequence[Frame] = ()
    mark: str | None = None
    facts: Mapping[str, object] | None = None


def _rank(outcome: Outcome) -> int:
    return _WORST_LAST.index((outcome.verdict, outcome.mark is not None))


def worst(outcomes: list[Outcome]) -> Outcome:
    """The worst outcome, with the messages and causes of the other unmarked failures."""
    first = max(outcomes, key=_rank)
    failures = [o for o in outcomes if o.verdict in ("fail", "error") and o.mark is None]
    if len(failures) < 2:
        return first
    ordered = [first, *(other for other in failures if other is not first)]
    lines = (line for one in ordered for line in one.causes or one.message.splitlines()[:1])
    causes = list(dict.fromkeys(lines))
    if len(causes) > _MAX_CAUSES:  # so that no rule for the first ones can cover the rest
        causes[_MAX_CAUSES:] = [f"{len(causes) - _MAX_CAUSES} more failures"]
    return first._replace(message=clip("\n\n".join(one.message for one in ordered)), causes=causes)


def _is_machinery(filename: str) -> bool:
    folder = os.path.dirname(filename)
    in_unittest = os.path.basename(folder) == "unittest" and not is_installed(filename)
    in_pytest = "/_pytest/" in filename or os.path.basename(folder) == "pluggy"
    in_driver = os.path.normpath(filename).startswith(DRIVER)
    in_runner = in_unittest or in_pytest or "/IPython/core/" in filename
    return in_runner or in_driver or filename.startswith("<frozen importlib")


def _frames(error: BaseException, origin: BaseException | None) -> list[Frame]:
    """The innermost last, with those of its origin. Of a recursion, only the last turn is kept."""
    walked = [*traceback.walk_tb(error.__traceback__)]
    walked += traceback.walk_tb(origin.__traceback__) if origin is not None else []
    error = error if origin is None else origin
    places = [(frame.f_code.co_filename, line, frame.f_code.co_name) for frame, line in walked]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno or 0, ""))
    # Paddle has the frames of converted code, and those that built an op, only in its message.
    text = error.args[0] if error.args and isinstance(error.args[0], str) else ""
    stack = text if text.lstrip().startswith(STACK_HEADINGS) else quoted_traceback(error)
    quoted = re.findall(r'File "(.+)", line (\d+), in (\S+)', stack)
    places += [(file, int(line), function) for file, line, function in quoted]
    return [
        {"file": file if file[:1] == "<" else os.path.abspath(file), "line": line, "function": name}
        for file, line, name in reversed(dict.fromkeys(reversed(places)))
        if not _is_machinery(file)
    ]


def from_exception(
    verdict: str, error: BaseException, label: str = "", report: str | None = None
) -> Outcome:
    """`report` stands in for Python's own traceback."""
    if report is None:
        trace = traceback.TracebackException.from_exception(error)
        trace.stack[:] = [frame for frame in trace.stack if not _is_machinery(frame.filename)]
        report = "".join(trace.format()).rstrip()
    cause = cause_of(error)
    message = clip("\n".join(filter(None, [cause, label, hint_for(error, cause), report])))
    origin = origin_of(error)
    frames = _frames(error, origin)
    name = type(error).__name__
    facts = facts_of(error if origin is None else origin, frames)
    return Outcome(verdict, message, [cause], name, frames, facts=facts)
