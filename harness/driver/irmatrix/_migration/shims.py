"""In an experiment, undoes some of Paddle's changes, at chosen calls of the project only.

A case that passes with a change undone, and fails otherwise, has that change for its cause.
"""

from __future__ import annotations

import functools
import importlib
import inspect
import json
import os
import re
import sys
from contextlib import suppress
from types import CodeType, FrameType
from typing import Any, Callable, TypedDict

from .._base.converted import before_conversion, is_converted, never_converted
from .._base.places import is_own, is_standard
from . import catalogue, causes
from .causes import ConfigCall, MovedParameter, OvertakenPatch
from .change import Change, Undo, paddle
from .facts import Position, position_in
from .finding import Cause, Finding, Versions
from .source import span_at

CONFIG_CALLS = "Config"  # stands for each call that turns something of the predictor's on
_SWITCHES = re.compile(r"(exp_)?(enable|switch)_(?!use_gpu|xpu|custom_device)")


class Applied(TypedDict):
    """A line of the log. It also has the keys of its finding, for the runner."""

    place: str  # a shim's number, a file and a position


class Settings(TypedDict):
    shims: list[str]  # the id of a catalogue entry, CONFIG_CALLS, or what shim_for gives
    only: list[Applied] | None  # or else every shim applies everywhere
    log: str
    version: str


def _is_passed_over(code: CodeType) -> bool:
    """One function may have several shims, each around the last."""
    is_shim = (code.co_filename, code.co_name) == (__file__, "undone")
    return is_shim or is_standard(code.co_filename)


class _Experiment:
    def __init__(self, settings: Settings, root: str) -> None:
        self._root = root
        self._settings = settings
        self._only = {applied["place"] for applied in settings["only"] or []}
        self._logged: set[str] = set()
        self._may_be_own = functools.cache(self._is_own_or_converted)

    def _is_own_or_converted(self, file: str) -> bool:
        path = os.path.abspath(file)
        return is_converted(path) or (is_own(path, self._root) and os.path.exists(path))

    def _caller(self) -> tuple[str, Position] | None:
        """The project's call, also behind unittest's assertions; None if a library is calling."""
        frame: FrameType | None = sys._getframe(4)
        while frame and _is_passed_over(frame.f_code):
            frame = frame.f_back
        if frame is None:
            return None
        if not self._may_be_own(frame.f_code.co_filename):
            return None
        path = os.path.abspath(frame.f_code.co_filename)
        if is_converted(path):
            path, line = before_conversion(path, frame.f_lineno) or ("", 0)
            return (path, (line, line, None, None)) if is_own(path, self._root) else None
        return path, position_in(frame.f_code, frame.f_lasti, frame.f_lineno)

    def _applies(self, number: int, cause: Cause, when: Callable[[], object]) -> bool:
        caller = self._caller()
        if caller is None:
            return False
        place = ascii((number, caller))
        if self._settings["only"] is not None and place not in self._only:
            return False
        if not when():
            return False
        if place not in self._logged:
            self._logged.add(place)
            finding = Finding(cause, span_at(*caller), "experiment")
            fields = finding.to_json(Versions(None, self._settings["version"]))
            with open(self._settings["log"], "a") as log:
                print(json.dumps({**fields, "place": place}), file=log)
        return True

    def patch(self, number: int, cause: Cause, undo: Undo) -> None:
        patch(undo, lambda when: self._applies(number, cause, when))


def _patch_name(undo: Undo, name: str, applies: Callable[[Callable[[], object]], bool]) -> None:
    package, *middle, last = name.split(".")
    owner = functools.reduce(getattr, middle, importlib.import_module(package))
    original = getattr(owner, last)
    wrap: Callable[[Any], object]
    if inspect.ismethod(original):
        new, wrap = original.__func__, classmethod
    elif callable(original):
        new, wrap = original, lambda function: function
    else:
        new, wrap = original.__get__, property

    def is_wanted(*args: Any, **kwargs: Any) -> object:
        with suppress(Exception):  # `when` need not expect every kind of argument
            return undo.when(*args, **kwargs)
        return False

    @never_converted
    def undone(*args: Any, **kwargs: Any) -> Any:
        if applies(lambda: is_wanted(*args, **kwargs)):
            return undo.old(new, *args, **kwargs)
        return new(*args, **kwargs)

    undone.__name__ = last
    setattr(owner, last, wrap(undone))


def patch(undo: Undo, applies: Callable[[Callable[[], object]], bool]) -> None:
    """`applies` is asked at each call, and gets the undo's own test of that call."""
    for name in undo.names:
        with suppress(AttributeError, TypeError):  # this Paddle lacks it, or it is read-only
            _patch_name(undo, name, applies)


def shim_for(cause: MovedParameter | OvertakenPatch) -> str:
    return json.dumps([type(cause).__name__, *cause])


def cause_of(shim: str) -> Change | MovedParameter | OvertakenPatch:
    if not shim.startswith("["):
        return catalogue.load(shim)
    kind, *fields = json.loads(shim)
    cause: MovedParameter | OvertakenPatch = getattr(causes, kind)(*fields)
    return cause


def _config_calls() -> list[ConfigCall]:
    return [ConfigCall(name) for name in dir(paddle().inference.Config) if _SWITCHES.match(name)]


def install(settings: Settings, root: str) -> None:
    experiment = _Experiment(settings, root)
    for number, shim in enumerate(settings["shims"]):
        for cause in _config_calls() if shim == CONFIG_CALLS else [cause_of(shim)]:
            assert cause.undo
            experiment.patch(number, cause, cause.undo)
