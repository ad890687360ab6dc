"""In an experiment, undoes some of Paddle's changes, at chosen calls of the project only.

A case that passes with a change undone, and fails otherwise, has that change for its cause.
"""

from __future__ import annotations

import functools
import importlib
import inspect
import json
import os
import sys
from contextlib import suppress
from types import FrameType
from typing import Any, Callable, TypedDict

from .._base.converted import before_conversion, is_converted, never_converted
from .._base.places import is_own, is_standard
from . import catalogue
from .causes import MovedParameter
from .change import Change, Undo
from .facts import Position, position_in
from .finding import Cause, Finding, Versions
from .source import span_at


class Applied(TypedDict):
    """A line of the log. It also has the keys of its finding, for the runner."""

    place: str  # a shim's number, a file and a position


class Settings(TypedDict):
    shims: list[str]  # the id of a catalogue entry, or the fields of a MovedParameter in JSON
    only: list[Applied] | None  # or else every shim applies everywhere
    log: str
    version: str


class _Experiment:
    def __init__(self, settings: Settings, root: str) -> None:
        self._root = root
        self._settings = settings
        self._only = {applied["place"] for applied in settings["only"] or []}
        self._logged: set[str] = set()

    def _caller(self) -> tuple[str, Position] | None:
        """The project's call, also behind unittest's assertions; None if a library is calling."""
        frame: FrameType | None = sys._getframe(4)
        while frame and is_standard(frame.f_code.co_filename):
            frame = frame.f_back
        if frame is None:
            return None
        path = os.path.abspath(frame.f_code.co_filename)
        if is_converted(path):
            path, line = before_conversion(path, frame.f_lineno) or ("", 0)
            return (path, (line, line, None, None)) if is_own(path, self._root) else None
        if not is_own(path, self._root) or not os.path.exists(path):
            return None
        return path, position_in(frame.f_code, frame.f_lasti, frame.f_lineno)

    def _applies(self, number: int, cause: Cause, when: Callable[[], object]) -> bool:
        caller = self._caller()
        place = ascii((number, caller))
        if caller is None or (self._settings["only"] is not None and place not in self._only):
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

    setattr(owner, last, wrap(undone))


def patch(undo: Undo, applies: Callable[[Callable[[], object]], bool]) -> None:
    """`applies` is asked at each call, and gets the undo's own test of that call."""
    for name in undo.names:
        with suppress(AttributeError, TypeError):  # this Paddle lacks it, or it is read-only
            _patch_name(undo, name, applies)


def cause_of(shim: str) -> Change | MovedParameter:
    return MovedParameter(*json.loads(shim)) if shim.startswith("[") else catalogue.load(shim)


def install(settings: Settings, root: str) -> None:
    experiment = _Experiment(settings, root)
    for number, shim in enumerate(settings["shims"]):
        cause = cause_of(shim)
        assert cause.undo
        experiment.patch(number, cause, cause.undo)
