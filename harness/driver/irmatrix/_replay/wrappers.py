"""Puts the recorder in front of Paddle's functions and methods, unseen by to_static."""

from __future__ import annotations

import functools
import inspect
import os
from contextlib import suppress
from typing import Any

import paddle

from .._base.converted import never_converted
from . import targets
from .recorder import Recorder
from .targets import Target

__tracebackhide__ = True


class Switch:
    """SOT reads this as it meets a wrapper, and then follows only the call of the original."""

    def __init__(self) -> None:
        self.is_off = True
        self.recorder: Any = None


_switch = Switch()


def _named_like(wrapper: Any, original: Any) -> Any:
    functools.update_wrapper(wrapper, original)
    if not hasattr(original, "__wrapped__"):
        with suppress(ValueError, TypeError):  # getfullargspec does not look behind a wrapper
            wrapper.__signature__ = inspect.signature(original)
    return wrapper if getattr(original, "__module__", None) else never_converted(wrapper)


def _wrap(target: Target) -> Any:
    original, switch = target.original, _switch

    def recorded(*args: Any, **kwargs: Any) -> Any:
        if switch.is_off:
            return original(*args, **kwargs)
        return switch.recorder.call(target, args, kwargs)

    return _named_like(recorded, original)


def _pause_within(owner: Any, name: str) -> None:
    original = getattr(owner, name)

    def paused(*args: Any, **kwargs: Any) -> Any:
        if _switch.is_off:
            return original(*args, **kwargs)
        _switch.recorder.note_graph()
        _switch.is_off = True
        try:
            return original(*args, **kwargs)
        finally:
            _switch.is_off = False

    setattr(owner, name, _named_like(paused, original))


@functools.cache
def prepare() -> list[tuple[Any, str, Any, Any]]:
    """Changes nothing yet, so that a fork server can do it for all of its children."""
    wrapper_of = functools.cache(_wrap)
    return [(owner, name, one.original, wrapper_of(one)) for owner, name, one in targets.slots()]


def install(recorder: Recorder | None) -> None:
    """Without a recorder the wrappers do nothing, so that a rerun has the frames of the run."""
    paddle.base.core.eval_frame_skip_file_prefix((os.path.dirname(__file__),))
    for owner, name, original, wrapper in prepare():
        if vars(owner).get(name) is original:  # unless a preloaded module has patched it
            setattr(owner, name, wrapper)
    _pause_within(paddle.jit.dy2static.program_translator.StaticFunction, "__call__")
    _pause_within(paddle.static.Executor, "run")
    _pause_within(paddle.base.core.PaddleInferTensor, "copy_to_cpu")
    _pause_within(paddle.jit, "load")
    _switch.recorder, _switch.is_off = recorder, not recorder
