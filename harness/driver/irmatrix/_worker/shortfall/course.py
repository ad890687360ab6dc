"""Follows a case through the project's lines. A line is named FILE:NUMBER, from the root."""

from __future__ import annotations

import os
import sys
import threading
import time
from types import FrameType
from typing import Any, TypedDict

from ..._base.places import is_own
from ..outcome import from_exception

_MAX_ERRORS = 200


class Raised(TypedDict):
    outcome: Any  # an Outcome
    lines: list[str]  # that it passed through
    time: float


class Course(TypedDict):
    visits: dict[str, int]
    came_from: dict[str, str]  # the line that led to each one's first visit
    errors: dict[str, Raised]  # by the type and the innermost line


def join_courses(courses: list[Course]) -> Course:
    whole = Course(visits={}, came_from={}, errors={})
    for course in courses:
        for line, count in course["visits"].items():
            whole["visits"][line] = whole["visits"].get(line, 0) + count
        whole["came_from"] = {**course["came_from"], **whole["came_from"]}
        whole["errors"].update(course["errors"])
    return whole


class Follower:
    """It slows Python down, so only a case under suspicion gets one."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._names: dict[str, str] = {}  # "" for a file that is not the project's
        self._course = Course(visits={}, came_from={}, errors={})
        self._latest: tuple[int, Raised] | None = None

    def _name(self, frame: FrameType) -> str:
        file = frame.f_code.co_filename
        if file not in self._names:
            path = os.path.abspath(file)
            is_followed = not file.startswith("<") and is_own(path, self._root)
            self._names[file] = os.path.relpath(path, self._root) if is_followed else ""
        return self._names[file]

    def _caller(self, frame: FrameType) -> str:
        caller = frame.f_back
        while caller and not self._name(caller):
            caller = caller.f_back
        return f"{self._name(caller)}:{caller.f_lineno}" if caller else ""

    def _note_error(self, error: BaseException, trace: Any, line: str) -> None:
        if not isinstance(error, Exception) or isinstance(
            error, (StopIteration, StopAsyncIteration)
        ):
            return
        errors = self._course["errors"]
        if self._latest and self._latest[0] == id(error) and self._has_own_frame(trace.tb_next):
            if line not in self._latest[1]["lines"]:
                self._latest[1]["lines"].append(line)
            return
        key = f"{type(error).__name__} {line}"
        if key not in errors and len(errors) < _MAX_ERRORS:
            outcome = from_exception("fail", error.with_traceback(trace))
            errors[key] = Raised(outcome=outcome, lines=[line], time=time.time())
        self._latest = (id(error), errors[key]) if key in errors else None

    def _has_own_frame(self, trace: Any) -> bool:
        while trace and not self._name(trace.tb_frame):
            trace = trace.tb_next
        return bool(trace)

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        name = self._name(frame)
        if not name:
            return None
        visits, came_from = self._course["visits"], self._course["came_from"]
        previous = ""

        def on_event(frame: FrameType, event: str, argument: Any) -> Any:
            nonlocal previous
            line = f"{name}:{frame.f_lineno}"
            if event == "line":
                if line not in visits:
                    came_from[line] = previous or self._caller(frame)
                visits[line] = visits.get(line, 0) + 1
                previous = line
            elif event == "exception" and argument[2]:
                self._note_error(argument[1], argument[2], line)
            return on_event

        return on_event

    def start(self) -> None:
        self._replaced = sys.gettrace()
        threading.settrace(self._on_call)
        sys.settrace(self._on_call)

    def stop(self) -> Course:
        sys.settrace(self._replaced)
        threading.settrace(None)  # type: ignore[arg-type, unused-ignore]
        return self._course
