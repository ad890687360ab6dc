"""Puts the recorder in front of Paddle's functions and methods, unseen by to_static."""

from __future__ import annotations

import functools
import inspect
import os
from contextlib import suppress
from types import CodeType, FunctionType
from typing import Any, Callable

import paddle

from ..._base.converted import never_converted
from ..._migration import targets
from ..._migration.targets import Kind, Target
from .recorder import Recorder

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


@functools.cache
def _forwarding_code(cells: int) -> CodeType:
    """A function's new code must have as many free variables as its old."""
    names = "".join(f"cell{number}, " for number in range(cells))
    source = (
        f"def outer({names}):\n"
        "    def recorded(*args, _irmatrix, **kwargs):\n"
        "        __tracebackhide__ = True\n"
        f"        if False: ({names})\n"
        "        switch, target = _irmatrix\n"
        "        if switch.is_off:\n"
        "            return target.original(*args, **kwargs)\n"
        "        return switch.recorder.call(target, args, kwargs)\n"
        "    return recorded\n"
    )
    scope: dict[str, Any] = {}
    exec(compile(source, os.path.join(os.path.dirname(__file__), "forwarding"), "exec"), scope)
    code: CodeType = scope["outer"](*[None] * cells).__code__
    return code


def _copy_of(function: Any) -> Any:
    fields = (function.__code__, function.__globals__, function.__name__, function.__defaults__)
    copy = FunctionType(*fields, function.__closure__)
    copy.__kwdefaults__ = function.__kwdefaults__
    for name in functools.WRAPPER_ASSIGNMENTS:
        setattr(copy, name, getattr(function, name))
    vars(copy).update(vars(function))
    return copy


def _divert(function: Any, target: Target, attributes: dict[str, Any]) -> None:
    """It stays the same object, since Paddle and projects keep functions in tables."""
    function.__code__ = _forwarding_code(len(function.__code__.co_freevars))
    function.__kwdefaults__ = {"_irmatrix": (_switch, target)}
    function.__dict__ = {**attributes, **vars(function)}


def _replace(owner: Any, name: str, original: Any, wrapper: Any) -> None:
    if vars(owner).get(name) is original:  # unless a preloaded module has patched it
        setattr(owner, name, wrapper)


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
def prepare() -> list[Callable[[], None]]:
    """Changes nothing yet, so that a fork server can do it for all of its children."""
    slots = [(*slot, slot[2].original) for slot in targets.slots()]
    functions = {one.original: one for _, _, one, _ in slots if one.kind is Kind.FUNCTION}
    copies = {one: _copy_of(one) for one in functions if isinstance(one, FunctionType)}
    for _, _, target, original in slots:
        target.original = copies.get(original, original)
    wrapper_of = functools.cache(_wrap)
    steps: list[Callable[[], None]] = [
        functools.partial(_divert, function, functions[function], vars(_wrap(functions[function])))
        for function in copies
    ]
    for owner, name, target, original in slots:
        if target.kind is not Kind.FUNCTION or original not in copies:
            steps.append(functools.partial(_replace, owner, name, original, wrapper_of(target)))
    return steps


def install(recorder: Recorder | None) -> None:
    """Without a recorder the wrappers do nothing, so that a rerun has the frames of the run."""
    paddle.base.core.eval_frame_skip_file_prefix((os.path.dirname(__file__),))
    for step in prepare():
        step()
    _pause_within(paddle.jit.dy2static.program_translator.StaticFunction, "__call__")
    _pause_within(paddle.static.Executor, "run")
    _pause_within(paddle.base.core.PaddleInferTensor, "copy_to_cpu")
    _pause_within(paddle.jit, "load")
    _switch.recorder, _switch.is_off = recorder, not recorder
