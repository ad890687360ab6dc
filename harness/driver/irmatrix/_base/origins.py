"""Finds the error that another one only passes on, as from a thread or a worker process."""

from __future__ import annotations

import traceback
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from .errors import STACK_HEADINGS

_MAX_HELD = 50
_MIN_CHARACTERS = 8  # of a message that could not be in another by chance


def text_of(error: BaseException) -> str:
    with suppress(Exception):
        return str(error)
    return ""


def _held_by(value: object) -> Iterator[object]:
    """Without running any code of the project's."""
    yield value
    if type(value) in (list, tuple):
        yield from islice(value, _MAX_HELD)  # type: ignore[call-overload]
    with suppress(Exception):
        fields = value if type(value) is dict else object.__getattribute__(value, "__dict__")
        yield from list(islice(fields.values(), _MAX_HELD))


def _at_hand(error: BaseException) -> Iterator[object]:
    yield from (error.__cause__, error.__context__)
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    for frame in frames[-1:]:
        for value in list(frame.f_locals.values()):
            yield from _held_by(value)


def origin_of(error: BaseException) -> BaseException | None:
    """One whose message it repeats, and which the code that raised it had at hand."""
    text = text_of(error)
    if text.lstrip().startswith(STACK_HEADINGS) or isinstance(error, AssertionError):
        return None
    for other in _at_hand(error):
        if issubclass(type(other), BaseException) and other is not error:
            assert isinstance(other, BaseException)
            own = text_of(other)
            is_repeated = own in text or own.encode("unicode_escape").decode() in text
            if other.__traceback__ and len(own) >= _MIN_CHARACTERS and is_repeated:
                return other
    return None


def quoted_traceback(error: BaseException) -> str:
    """The text of one that came from another process, as multiprocessing hands it over."""
    if isinstance(error, AssertionError):  # a test may quote whatever it has run
        return ""
    remote = error.__cause__ if "RemoteTraceback" in type(error.__cause__).__name__ else None
    _, heading, rest = text_of(remote or error).rpartition("Traceback (most recent call last):")
    return rest if heading else ""
