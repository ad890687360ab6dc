"""Says where in the project a value was asked for, in terms that are the same in every column."""

from __future__ import annotations

import enum
import linecache
import os
import sys
from collections import Counter
from itertools import islice
from types import CodeType, FrameType
from typing import NamedTuple

from ..._base.converted import before_conversion, is_converted
from ..._base.places import is_own

_MAX_OWN_FRAMES = 8
_MAX_CALL_CHARACTERS = 200
MAX_SITES = 5000
_HOT_VISITS = 256

# The driver's wrappers of Paddle's functions count as Paddle, and so does `same`, which compares.
_AS_PADDLE = ("irmatrix._migration.shims", "irmatrix._worker.replay.", "irmatrix._same")
# These take values out of Paddle on the project's behalf.
_ON_BEHALF = ("paddle.hapi.", "paddle.metric.")


class Origin(enum.Enum):
    PROJECT = enum.auto()
    CONVERTED = enum.auto()  # by to_static, from some other file
    PADDLE = enum.auto()
    PADDLE_FOR_PROJECT = enum.auto()
    OTHER = enum.auto()


class CallSite(NamedTuple):
    key: str  # the project's frames, and which of the line's calls it is
    file: str
    line: int
    call: str


Columns = tuple[object, ...]


def _columns(code: CodeType, instruction: int) -> Columns:
    """Before Python 3.11 there is only the instruction's number."""
    if sys.version_info < (3, 11):
        return (instruction,)
    return next(islice(code.co_positions(), instruction // 2, None))


def _call_text(file: str, line: int, columns: Columns) -> str:
    text = linecache.getline(file, line)
    if len(columns) == 4 and columns[0] == columns[1] == line and isinstance(columns[2], int):
        end = columns[3] if isinstance(columns[3], int) else None
        text = text.encode()[columns[2] : end].decode(errors="replace")
    return text.strip()[:_MAX_CALL_CHARACTERS] or f"line {line}"


class CallSites:
    def __init__(self, root: str) -> None:
        self._root = root
        self._folder = os.getcwd()
        self._origins: dict[str, Origin] = {}
        self.reset()

    def reset(self) -> None:
        self._sites: dict[tuple[object, ...], CallSite] = {}
        self._calls_of_line: dict[str, list[Columns]] = {}
        self._visits: Counter[tuple[int, int]] = Counter()
        self.hot: dict[tuple[int, int], CallSite] = {}
        self.to_skip: dict[tuple[int, int], int] = {}  # how many visits of a hot call go unread

    def _path(self, file: str) -> str:
        return os.path.normpath(os.path.join(self._folder, file))

    def _is_own(self, file: str) -> bool:
        return not file.startswith("<") and is_own(self._path(file), self._root)

    def _classify(self, file: str, module: str) -> Origin:
        if module.startswith(_ON_BEHALF):
            return Origin.PADDLE_FOR_PROJECT
        if is_converted(file):
            return Origin.CONVERTED
        if module.partition(".")[0] in ("paddle", "decorator") or module.startswith(_AS_PADDLE):
            return Origin.PADDLE
        return Origin.PROJECT if self._is_own(file) else Origin.OTHER

    def origin(self, frame: FrameType) -> Origin:
        file = frame.f_code.co_filename
        origin = self._origins.get(file)
        if origin is None:
            origin = self._classify(file, str(frame.f_globals.get("__name__")))
            if not file.startswith("<"):  # such a name can stand for anyone's code
                self._origins[file] = origin
        return origin

    def _own_line(self, frame: FrameType, origin: Origin) -> tuple[str, int] | None:
        place = (frame.f_code.co_filename, frame.f_lineno or 0)
        if origin is Origin.PROJECT:
            return place
        source = before_conversion(*place)
        return source if source and self._is_own(source[0]) else None

    def find(self, frame: FrameType | None, on_behalf: bool = False) -> CallSite | None:
        """None if it is Paddle that calls, or if the project has no part in the call."""
        lines: list[tuple[str, int]] = []
        innermost = None
        helper = ""
        while frame and len(lines) < _MAX_OWN_FRAMES:
            origin = self.origin(frame)
            if origin is Origin.PROJECT or origin is Origin.CONVERTED:
                line = self._own_line(frame, origin)
                if line:
                    lines.append(line)
                    innermost = innermost or frame
            elif origin is Origin.PADDLE_FOR_PROJECT and on_behalf and not lines:
                helper = helper or frame.f_code.co_name
            elif origin is not Origin.OTHER and not lines and not helper:
                return None
            frame = frame.f_back
        if not innermost:
            return None
        identity = (innermost.f_code, innermost.f_lasti, helper, on_behalf, *lines)
        site = self._sites.get(identity)
        if not site and len(self._sites) < MAX_SITES:
            site = self._sites[identity] = self._name(innermost, lines, f"{on_behalf}{helper}")
        return site

    def find_exit(self, frame: FrameType, call: tuple[int, int]) -> CallSite | None:
        """Walking the stack costs more than a small op, so a busy call keeps its latest callers."""
        site = self.hot.get(call)
        if not site:
            site = self.find(frame, on_behalf=True)
            if site and self.origin(frame) is Origin.PROJECT:
                self._visits[call] += 1
                if self._visits[call] == _HOT_VISITS:
                    self.hot[call] = site
        return site

    def _name(self, frame: FrameType, lines: list[tuple[str, int]], kind: str) -> CallSite:
        """A line's calls are counted in the order in which they are met: Pythons agree on that."""
        stack = " ".join([kind, *(f"{self._path(file)}:{line}" for file, line in lines)])
        columns = _columns(frame.f_code, frame.f_lasti)
        calls = self._calls_of_line.setdefault(stack, [])
        if columns not in calls:
            calls.append(columns)
        file, line = lines[0]
        text = _call_text(file, line, columns if file == frame.f_code.co_filename else ())
        return CallSite(f"{stack} {calls.index(columns)}", self._path(file), line, text)
