"""Notes, in the failing process, what only that process knows about a failure."""

from __future__ import annotations

import os
import re
import sys
import warnings
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from types import CodeType
from typing import Any, Optional, TypedDict

from .._base.places import DRIVER, is_installed, is_standard
from .._base.protocol import Frame

_MAX_ERRORS = 3
_MAX_CHARACTERS = 2000
_MAX_FRAMES = 12
_MAX_POSITIONS = 3

_warnings: deque[str] = deque(maxlen=3)

# As Python counts: the first and last line, and the bytes of UTF-8 before the start and the end.
Position = tuple[int, int, Optional[int], Optional[int]]


class Facts(TypedDict, total=False):
    errors: list[str]  # the exception and its causes, as `Type: text`
    owner: str | None
    inside: list[str]  # Paddle's frames below its last caller, as `path:function`
    package: str | None  # the installed package of that caller
    positions: list[tuple[str, Position]]  # of the innermost frames that may be the project's
    pir: bool
    numpy: str
    warnings: list[str]
    known: object  # what a case of `irmatrix model` found by itself


def position_in(code: CodeType, instruction: int, line: int) -> Position:
    """Python knows columns from 3.11 on, but not in the frames that Cython makes up."""
    if sys.version_info >= (3, 11):
        positions = islice(code.co_positions(), max(instruction, 0) // 2, None)
        first, last, start, end = next(positions, (None, None, None, None))
        if first == line and last:
            return line, last, start, end
    return line, line, None, None


def _positions(error: BaseException) -> Iterator[tuple[str, Position]]:
    entry = error.__traceback__
    while entry:
        code = entry.tb_frame.f_code
        path = code.co_filename
        is_others = is_installed(path) or is_standard(path) or path.startswith(DRIVER)
        if path.startswith("/") and not is_others:
            yield os.path.normpath(path), position_in(code, entry.tb_lasti, entry.tb_lineno)
        entry = entry.tb_next


def _paddle_folder() -> str:
    return os.path.dirname(getattr(sys.modules.get("paddle"), "__file__", None) or "?") + "/"


def watch_warnings() -> None:
    """Keeps Paddle's latest warnings. This hook also sees those that pytest records."""
    module: Any = warnings
    show = module._showwarnmsg

    def note_and_show(warning: warnings.WarningMessage) -> None:
        with suppress(Exception):
            text = re.sub(r"\x1b\[[\d;]*m", "", str(warning.message))
            if "paddle" in text.lower() or warning.filename.startswith(_paddle_folder()):
                _warnings.append(text[:_MAX_CHARACTERS])
        show(warning)

    module._showwarnmsg = note_and_show


def forget_warnings() -> None:
    _warnings.clear()


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    """An error that was handled on the way, a __context__, is not a cause."""
    for _ in range(_MAX_ERRORS):
        if error:
            yield error
            error = error.__cause__


def _text(error: BaseException) -> str:
    text = ""
    with suppress(Exception):
        text = str(error).rpartition("Error Message Summary:")[2]
    if text.startswith("In transformed code:"):  # to_static puts its frames before the error
        text = re.sub(r"(?s)\n.*\n    (?=[\w.]+(Error|NotMet|Exception): )", "\n", text, count=1)
    half = _MAX_CHARACTERS // 2
    cut = text if len(text) <= _MAX_CHARACTERS else f"{text[:half]}\n{text[-half:]}"
    return f"{type(error).__name__}: {cut}"


def _owner(error: BaseException) -> str | None:
    """The Paddle class of the object that lacks an attribute."""
    owner = getattr(error, "obj", None) if isinstance(error, AttributeError) else None
    classes = (owner if isinstance(owner, type) else type(owner)).__mro__
    names = (f"{one.__module__}.{one.__name__}" for one in classes)
    return next((name for name in names if name.startswith("paddle.")), None)


def facts_of(error: BaseException, frames: Sequence[Frame]) -> Facts:
    folder = _paddle_folder()
    outer = [index for index, frame in enumerate(frames) if not frame["file"].startswith(folder)]
    inner = frames[outer[-1] + 1 if outer else 0 :][:_MAX_FRAMES]
    caller = frames[outer[-1]]["file"] if outer else ""
    package = re.search(r"/(?:site|dist)-packages/(\w+)", caller)
    in_pir = getattr(sys.modules.get("paddle.base.framework"), "global_var", None)
    return {
        "errors": [_text(one) for one in _chain(error)],
        "owner": next(filter(None, map(_owner, _chain(error))), None),
        "inside": [f"{one['file'][len(folder) :]}:{one['function']}" for one in inner],
        "package": package[1] if package else None,
        "positions": list(_positions(error))[-_MAX_POSITIONS:],
        "pir": bool(getattr(in_pir, "_use_pir_api_", False)),
        "numpy": getattr(sys.modules.get("numpy"), "__version__", "0.1"),
        "warnings": list(_warnings),
    }
