"""The decorators only leave marks. The runner reads them and decides."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Callable, TypeVar, Union

if TYPE_CHECKING:
    from ._base.protocol import Mark

Target = TypeVar("Target", bound=Callable[..., Any])
Names = Union[str, Iterable[str], None]
Alternatives = list[str]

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


def _condition(key: str, names: Names) -> list[Alternatives]:
    """One condition, or none. Each alternative is written as in a rule."""
    if names is None:
        return []
    values = [names] if isinstance(names, str) else list(names)
    if not values or not all(isinstance(value, str) for value in values):
        raise TypeError(f'irmatrix needs {key} names as strings, as in @irmatrix.modes("pir")')
    signed = [value for value in values if value.startswith(("<", ">", "=", "!"))]
    if values[0].startswith("!=") and len(signed) == 1:  # ["!=legacy", "pt"] is "!=legacy,pt"
        return [[key + ",".join(values)]]
    return [[key + ("" if value in signed else "=") + value for value in values]]


def _act_without_runner(target: Target, mark: Mark) -> Target:
    """Under plain unittest, a mark that depends on the mode alone still has its effect."""
    import unittest

    conditions = mark["conditions"]
    if not all(word.startswith("mode=") for words in conditions for word in words):
        return target
    holds = all(
        any(mode() in word[len("mode=") :].split(",") for word in words) for words in conditions
    )
    if mark["kind"] == ("disable" if holds else "modes"):
        return unittest.skip(mark["reason"] or "disabled")(target)
    return unittest.expectedFailure(target) if holds and mark["kind"] == "xfail" else target


def _marking(kind: str, conditions: list[Alternatives], more: Mark) -> Callable[[Target], Target]:
    mark: Mark = {"kind": kind, "conditions": conditions, **more, **_caller()}

    def decorate(target: Target) -> Target:
        # A new list, since functools.wraps shares the old one with the wrapped function.
        setattr(target, _MARKS, [*vars(target).get(_MARKS, ()), mark])
        return target if os.environ.get("IRMATRIX_MODE") else _act_without_runner(target, mark)

    return decorate


def modes(*names: str) -> Callable[[Target], Target]:
    """Of the run's modes, runs the case or class in these only."""
    conditions = _condition("mode", names)
    return _marking("modes", conditions, {"reason": "runs only in " + ", ".join(names)})


def legacy_only(target: Target) -> Target:
    """Runs the case or class in legacy mode only."""
    return modes("legacy")(target)


def pir_only(target: Target) -> Target:
    """Runs the case or class in pir mode only."""
    return modes("pir")(target)


def to_static(*names: str) -> Callable[[Target], Target]:
    """Gives the case or class a cell in each of these: "ast", "sot", "sot_mgs10"; all if none."""
    return _marking("to_static", _condition("to_static", names or ("ast", "sot", "sot_mgs10")), {})


def _conditions(**named: Names) -> list[Alternatives]:
    return [words for key, names in named.items() for words in _condition(key, names)]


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
    return _marking("disable", conditions, {"reason": str(reason)})


def xfail(
    *,
    mode: Names = None,
    to_static: Names = None,
    paddle: Names = None,
    platform: Names = None,
    reason: str = "",
    verdict: str | None = None,
    match: Names = None,
) -> Callable[[Target], Target]:
    """Expects a failure where all conditions hold.

    `verdict` also allows a "crash" or a "timeout". `match` is a glob over the failure's first line,
    or a list of them, and any other failure is then red.
    """
    if verdict not in (None, "crash", "timeout"):
        raise ValueError(f'verdict must be "crash" or "timeout", not {verdict!r}')
    conditions = _conditions(mode=mode, to_static=to_static, paddle=paddle, platform=platform)
    globs: list[str | None] = [match] if match is None or isinstance(match, str) else [*match]
    if match is not None and not (globs and all(glob and isinstance(glob, str) for glob in globs)):
        raise TypeError('match needs a glob over the cause, as in match="TypeError: exp()*"')
    markings = [
        _marking("xfail", conditions, {"reason": str(reason), "verdict": verdict, "match": glob})
        for glob in globs
    ]

    def decorate(target: Target) -> Target:
        for marking in markings:
            target = marking(target)
        return target

    return decorate
