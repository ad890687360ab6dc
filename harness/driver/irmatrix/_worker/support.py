"""Asks whether this Paddle can do what a column stands for."""

from __future__ import annotations

import json
import os
import sys
import warnings
from typing import Any

import paddle

from .._modes import IR_FLAGS, read_flag
from .forking import fork
from .outcome import Outcome, from_exception
from .paddle_import import TRUTH

# The only ways in which Paddle is known to decline a to-static mode.
_SOT_NEEDS_PIR = "SOT is only supported when running in PIR mode"
_SOT_NEEDS_OTHER_PYTHON = "full_graph=False is not supported in Python"


def check_flags() -> Outcome | None:
    """`unsupported` unless Paddle is in the IR that the environment asks for."""
    for name in IR_FLAGS:
        wanted = TRUTH.get(os.environ.get(name, "").lower())
        found = read_flag(name)
        if wanted is not None and found != wanted:
            fault = f"has no {name}" if found is None else f"does not honour {name}={int(wanted)}"
            return Outcome("unsupported", f"Paddle {paddle.__version__} {fault}")
    return None


def _add_one(tensor: Any) -> Any:
    return tensor + 1


def _try_to_static(kind: str) -> Outcome | None:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            converted = paddle.jit.to_static(_add_one)
            converted(paddle.ones([2]))
        except Exception as error:
            if _SOT_NEEDS_PIR in str(error):
                return Outcome("unsupported", str(error).strip())
            return from_exception("error", error, "to_static fails on a function that adds 1")
    if kind == "ast" or type(converted).__name__ == "SymbolicStaticFunction":
        return None
    uses_ast = f"Paddle {paddle.__version__} converts with AST, not SOT"
    if any(_SOT_NEEDS_OTHER_PYTHON in str(warning.message) for warning in caught):
        return Outcome("unsupported", f"{uses_ast}, on this Python")
    return Outcome("error", f"{uses_ast}, and does not say why")


def answer_trial(kind: str, writer: int) -> None:
    with open(writer, "w", encoding="ascii") as answer:
        json.dump(_try_to_static(kind), answer)


def check_to_static(kind: str, uses_cuda: bool) -> Outcome | None:
    """Why no case can run in this to-static mode, if none can.

    The trial runs in another process, so that cases find the caches empty. If it dies, the cases
    run and show why.
    """
    reader, writer = os.pipe()
    trial = fork()
    if trial == 0:
        try:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            os.dup2(1, 2)
            if uses_cuda:
                os.set_inheritable(writer, True)
                code = f"import {__name__} as support; support.answer_trial({kind!r}, {writer})"
                os.execv(sys.executable, [sys.executable, "-c", code])
            answer_trial(kind, writer)
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, encoding="ascii") as answer:
        fields = json.loads(answer.read() or "null")
    os.waitpid(trial, 0)
    return Outcome(*fields) if fields else None
