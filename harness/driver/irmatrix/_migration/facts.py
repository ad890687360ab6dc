"""Notes, in the failing process, what only that process knows about a failure."""

from __future__ import annotations

import os
import re
import sys
import warnings
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from .._base.protocol import Frame
from .._channel import Message

_MAX_ERRORS = 3
_MAX_CHARACTERS = 2000
_MAX_FRAMES = 12

_warnings: deque[str] = deque(maxlen=3)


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
    half = _MAX_CHARACTERS // 2
    cut = text if len(text) <= _MAX_CHARACTERS else f"{text[:half]}\n{text[-half:]}"
    return f"{type(error).__name__}: {cut}"


def _owner(error: BaseException) -> str | None:
    """The Paddle class of the object that lacks an attribute."""
    owner = getattr(error, "obj", None) if isinstance(error, AttributeError) else None
    classes = (owner if isinstance(owner, type) else type(owner)).__mro__
    names = (f"{one.__module__}.{one.__name__}" for one in classes)
    return next((name for name in names if name.startswith("paddle.")), None)


def facts_of(error: BaseException, frames: Sequence[Frame]) -> Message:
    folder = _paddle_folder()
    outer = [index for index, frame in enumerate(frames) if not frame["file"].startswith(folder)]
    inner = frames[outer[-1] + 1 :] if outer else frames
    caller = frames[outer[-1]]["file"] if outer else ""
    package = re.search(r"/(?:site|dist)-packages/(\w+)", caller)
    in_pir = getattr(sys.modules.get("paddle.base.framework"), "global_var", None)
    return {
        "errors": [_text(one) for one in _chain(error)],
        "owner": next(filter(None, map(_owner, _chain(error))), None),
        "inside": [f"{one['file'][len(folder) :]}:{one['function']}" for one in inner][
            :_MAX_FRAMES
        ],
        "package": package and package[1],
        "pir": bool(getattr(in_pir, "_use_pir_api_", False)),
        "numpy": getattr(sys.modules.get("numpy"), "__version__", "0.1"),
        "warnings": list(_warnings),
    }
