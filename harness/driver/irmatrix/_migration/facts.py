"""Notes, in the failing process, what only that process knows about a failure."""

from __future__ import annotations

import gc
import os
import re
import sys
import traceback
import warnings
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from types import CodeType, FrameType, FunctionType
from typing import Any, Optional, TypedDict

from .._base.places import DRIVER, is_installed, is_standard
from .._base.protocol import Frame

_MAX_ERRORS = 3
_MAX_CHARACTERS = 2000
_MAX_FRAMES = 12
_MAX_POSITIONS = 3

_warnings: deque[tuple[tuple[str, int], str]] = deque(maxlen=3)  # each with its caller's line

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
    warnings: list[str]  # Paddle's, from the call that failed
    overrider: tuple[str, str, int]  # the project's function that refused Paddle's arguments
    outputs: list[str]  # the variables that an `if` sets, if to_static has refused it
    known: object  # what a case of `irmatrix model` found by itself


def position_in(code: CodeType, instruction: int, line: int) -> Position:
    """Python knows columns from 3.11 on, but not in the frames that Cython makes up."""
    if sys.version_info >= (3, 11):
        positions = islice(code.co_positions(), max(instruction, 0) // 2, None)
        first, last, start, end = next(positions, (None, None, None, None))
        if first == line and last:
            return line, last, start, end
    return line, line, None, None


def _may_be_own(code: CodeType) -> bool:
    path = code.co_filename
    is_others = is_installed(path) or is_standard(path) or path.startswith(DRIVER)
    return path.startswith("/") and not is_others


def _positions(error: BaseException) -> Iterator[tuple[str, Position]]:
    entry = error.__traceback__
    while entry:
        code = entry.tb_frame.f_code
        if _may_be_own(code):
            position = position_in(code, entry.tb_lasti, entry.tb_lineno)
            yield os.path.normpath(code.co_filename), position
        entry = entry.tb_next


def _paddle_folder() -> str:
    return os.path.dirname(getattr(sys.modules.get("paddle"), "__file__", None) or "?") + "/"


def _caller() -> tuple[str, int]:
    frame: FrameType | None = sys._getframe()
    while frame and not _may_be_own(frame.f_code):
        frame = frame.f_back
    return (os.path.normpath(frame.f_code.co_filename), frame.f_lineno) if frame else ("", 0)


def watch_warnings() -> None:
    """Keeps Paddle's latest warnings. This hook also sees those that pytest records."""
    module: Any = warnings
    show = module._showwarnmsg

    def note_and_show(warning: warnings.WarningMessage) -> None:
        with suppress(Exception):
            text = re.sub(r"\x1b\[[\d;]*m", "", str(warning.message))
            if "paddle" in text.lower() or warning.filename.startswith(_paddle_folder()):
                _warnings.append((_caller(), text[:_MAX_CHARACTERS]))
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


def _overrider(text: str) -> Facts:
    """It refused the call, and so has no frame."""
    refusal = re.match(
        r"TypeError: ([\w.<>]+)\(\) (got an unexpected keyword|takes .* given)", text
    )
    functions = (one for one in gc.get_objects() if type(one) is FunctionType) if refusal else ()
    found = {
        (one.__qualname__, os.path.normpath(one.__code__.co_filename), one.__code__.co_firstlineno)
        for one in functions
        if refusal and one.__qualname__ == refusal[1] and _may_be_own(one.__code__)
    }
    return {"overrider": found.pop()} if len(found) == 1 else {}


def _outputs_of_if(error: BaseException) -> list[str]:
    """Their names. The graph is gone by now, and to ask a value of it anything would crash."""
    while str(error).startswith("In transformed code") and error.__context__:
        error = error.__context__
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_name == "cond" and "output_selector" in frame.f_locals:
            selector = frame.f_locals["output_selector"]
            return [selector.names[index] for index in selector.variable_indices]
    return []


def facts_of(error: BaseException, frames: Sequence[Frame]) -> Facts:
    folder = _paddle_folder()
    outer = [index for index, frame in enumerate(frames) if not frame["file"].startswith(folder)]
    inner = frames[outer[-1] + 1 if outer else 0 :][:_MAX_FRAMES]
    caller = frames[outer[-1]]["file"] if outer else ""
    package = re.search(r"/(?:site|dist)-packages/(\w+)", caller)
    in_pir = getattr(sys.modules.get("paddle.base.framework"), "global_var", None)
    lines = {(frame["file"], frame["line"]) for frame in frames}
    facts: Facts = {
        "errors": [_text(one) for one in _chain(error)],
        "owner": next(filter(None, map(_owner, _chain(error))), None),
        "inside": [f"{one['file'][len(folder) :]}:{one['function']}" for one in inner],
        "package": package[1] if package else None,
        "positions": list(_positions(error))[-_MAX_POSITIONS:],
        "pir": bool(getattr(in_pir, "_use_pir_api_", False)),
        "numpy": getattr(sys.modules.get("numpy"), "__version__", "0.1"),
        "warnings": [text for place, text in _warnings if place in lines],
    }
    with suppress(Exception):  # they read Paddle's insides, which any release may change
        facts.update(_overrider(facts["errors"][0]) if inner else {})
        if "In transformed code" in facts["errors"][0]:
            facts["outputs"] = _outputs_of_if(error)
    return facts
