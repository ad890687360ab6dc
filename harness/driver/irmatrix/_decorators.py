"""The decorators only leave marks. The runner reads them and decides."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from typing import Any, Callable, TypeVar, Union

Target = TypeVar("Target", bound=Callable[..., Any])
Names = Union[str, Iterable[str], None]
Mark = dict[str, Any]

_MARKS = "_irmatrix_marks"


def mode() -> str:
    """The cell's mode. Outside the runner, the one that an imported Paddle is in."""
    chosen = os.environ.get("IRMATRIX_MODE")
    if chosen or "paddle" not in sys.modules:
        return chosen or "default"
    from ._modes import current_name

    return current_name()


def marks_of(function: object, owner: type | None) -> list[Mark]:
    """The marks of a case's class and its bases, then those of its function."""
    classes = reversed(owner.__mro__) if owner else ()
    inherited = [mark for base in classes for mark in vars(base).get(_MARKS, ())]
    own = getattr(function, _MARKS, None)
    return inherited + (own if isinstance(own, list) else [])


def _caller() -> Mark:
    frame = sys._getframe()
    while frame.f_back and frame.f_globals is globals():
        frame = frame.f_back
    return {"file": os.path.abspath(frame.f_code.co_filename), "line": frame.f_lineno}


def _condition(key: str, names: Names) -> list[str]:
    if names is None:
        return []
    values = [names] if isinstance(names, str) else list(names)
    if not values or not all(isinstance(value, str) for value in values):
        raise TypeError(f'irmatrix needs {key} names as strings, as in @irmatrix.modes("pir")')
    sign = "" if values[0].startswith(("<", ">", "=", "!")) else "="
    return [key + sign + ",".join(values)]


def _act_without_runner(target: Target, mark: Mark) -> Target:
    """Under plain unittest, a mark that depends on the mode alone still has its effect."""
    import unittest

    conditions = mark["conditions"]
    if not all(condition.startswith("mode=") for condition in conditions):
        return target
    holds = all(mode() in condition[len("mode=") :].split(",") for condition in conditions)
    if mark["kind"] == ("disable" if holds else "modes"):
        return unittest.skip(mark["reason"] or "disabled")(target)
    return unittest.expectedFailure(target) if holds and mark["kind"] == "xfail" else target


def _marking(kind: str, conditions: list[str], **more: object) -> Callable[[Target], Target]:
    mark = {"kind": kind, "conditions": conditions, **more, **_caller()}

    def decorate(target: Target) -> Target:
        # A new list, since functools.wraps shares the old one with the wrapped function.
        setattr(target, _MARKS, [*vars(target).get(_MARKS, ()), mark])
        return target if os.environ.get("IRMATRIX_MODE") else _act_without_runner(target, mark)

    return decorate


def modes(*names: str) -> Callable[[Target], Target]:
    """Of the run's modes, runs the case or class in these only."""
    conditions = _condition("mode", names)
    return _marking("modes", conditions, reason="runs only in " + ", ".join(names))


def legacy_only(target: Target) -> Target:
    """Runs the case or class in legacy mode only."""
    return modes("legacy")(target)


def pir_only(target: Target) -> Target:
    """Runs the case or class in pir mode only."""
    return modes("pir")(target)


def to_static(*names: str) -> Callable[[Target], Target]:
    """Gives the case or class a cell in each of these: "ast", "sot", "sot_mgs10"; all if none."""
    return _marking("to_static", _condition("to_static", names or ("ast", "sot", "sot_mgs10")))


def _conditions(**named: Names) -> list[str]:
    return [word for key, names in named.items() for word in _condition(key, names)]


def disable(
    *,
    mode: Names = None,
    to_static: Names = None,
    paddle: Names = None,
    platform: Names = None,
    reason: str = "",
) -> Callable[[Target], Target]:
    """Keeps the case or class out of the columns where all conditions hold, as paddle="<3.0"."""
    conditions = _conditions(mode=mode, to_static=to_static, paddle=paddle, platform=platform)
    return _marking("disable", conditions, reason=str(reason))


def xfail(
    *,
    mode: Names = None,
    to_static: Names = None,
    paddle: Names = None,
    platform: Names = None,
    reason: str = "",
    verdict: str | None = None,
) -> Callable[[Target], Target]:
    """Expects a failure where all conditions hold. `verdict` also excuses "crash" or "timeout"."""
    if verdict not in (None, "crash", "timeout"):
        raise ValueError(f'verdict must be "crash" or "timeout", not {verdict!r}')
    conditions = _conditions(mode=mode, to_static=to_static, paddle=paddle, platform=platform)
    return _marking("xfail", conditions, reason=str(reason), verdict=verdict)
