"""In an experiment, undoes some of Paddle's changes, on chosen lines of the project only.

A case that passes with a change undone, and fails otherwise, has that change for its cause.
"""

from __future__ import annotations

import functools
import importlib
import inspect
import json
import linecache
import os
import sys
from contextlib import suppress
from types import FrameType
from typing import Any, Callable

from .._base.converted import before_conversion, is_converted, never_converted
from .._base.places import is_own, is_standard
from .._channel import Message


class _Experiment:
    def __init__(self, settings: Message, root: str) -> None:
        self._root = root
        self._log: str = settings["log"]
        only = settings["only"]
        self._only = only and {(one["shim"], one["file"], one["line"]) for one in only}
        self._applies_all = only is None
        self._logged: set[tuple[int, str, int]] = set()

    def _caller(self) -> tuple[str, int] | None:
        """The project's line, also behind unittest's assertions; None if a library is calling."""
        frame: FrameType | None = sys._getframe(3)
        while frame and is_standard(frame.f_code.co_filename):
            frame = frame.f_back
        path, line = (
            (os.path.abspath(frame.f_code.co_filename), frame.f_lineno) if frame else ("", 0)
        )
        if is_converted(path):
            path, line = before_conversion(path, line) or ("", 0)
        return (path, line) if is_own(path, self._root) and os.path.exists(path) else None

    def _applies(self, number: int, when: Callable[[], object]) -> bool:
        caller = self._caller()
        if caller is None:
            return False
        place = (number, *caller)
        with suppress(Exception):  # `when` need not expect every kind of argument
            if (self._applies_all or place in self._only) and when():
                if place not in self._logged:
                    self._logged.add(place)
                    source = linecache.getline(place[1], place[2]).strip()
                    entry = dict(zip(("shim", "file", "line", "source"), (*place, source)))
                    with open(self._log, "a") as log:
                        print(json.dumps(entry), file=log)
                return True
        return False

    def patch(self, number: int, shim: Message, name: str) -> None:
        names = {one: importlib.import_module(one) for one in ("paddle", "numpy", "os")}
        old, when = (eval(shim.get(key, "lambda *_, **__: True"), names) for key in ("old", "when"))
        first, *middle, last = name.split(".")
        owner = functools.reduce(getattr, middle, names[first])
        original = getattr(owner, last)
        is_on_class = inspect.ismethod(original)
        new = (
            original.__func__
            if is_on_class
            else original
            if callable(original)
            else original.__get__
        )

        @never_converted
        def undone(*args: Any, **kwargs: Any) -> Any:
            if self._applies(number, lambda: when(*args, **kwargs)):
                return old(new, *args, **kwargs)
            return new(*args, **kwargs)

        wrapped: object = undone if callable(original) else property(undone)
        setattr(owner, last, classmethod(undone) if is_on_class else wrapped)


def install(settings: Message, root: str) -> None:
    experiment = _Experiment(settings, root)
    for number, shim in enumerate(settings["shims"]):
        for name in shim["patch"].split():
            with suppress(AttributeError, TypeError):  # this Paddle lacks it, or it is read-only
                experiment.patch(number, shim, name)
