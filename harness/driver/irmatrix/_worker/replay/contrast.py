"""Holds two results of one sample against each other. The runner compares the numbers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import numpy

from ..._channel import Channel
from .execute import Aspect, Result

_LAST_BITS = 32
_NOISE_MARGIN = 20

Tolerance = tuple[float, float]  # absolute and relative; negative if the dtype decides


class Difference(NamedTuple):
    kind: Literal["error", "form", "values", "sharing", "wider"]
    key: str  # of the aspect
    text: str
    detail: Any = None  # both sides, as the record's `difference`


def _is_wider(old: Any, new: Any) -> bool:
    are_integers = old.dtype.kind in "iu" and new.dtype.kind in "iu"
    return bool(are_integers and new.itemsize > old.itemsize and numpy.array_equal(old, new))


def _gap(first: Any, second: Any) -> float:
    """Both may have NaN or infinity, if it is at the same places."""
    with numpy.errstate(all="ignore"):
        gaps = numpy.abs(first - second)
        gaps = numpy.where((first == second) | ((first != first) & (second != second)), 0, gaps)
        return float(numpy.max(gaps, initial=0))


def _size(array: Any) -> float:
    with numpy.errstate(all="ignore"):
        return float(numpy.sqrt(numpy.mean(numpy.abs(array[numpy.isfinite(array)]) ** 2)))


def _differs_in_last_bits_only(old: Any, new: Any) -> bool:
    """Most results do, and the runner need not go through those."""
    if old.dtype not in (numpy.float32, numpy.float64) or not numpy.isfinite(old).all():
        return False
    return _gap(old, new) <= _LAST_BITS * float(numpy.finfo(old.dtype).eps) * _size(old)


def _described(aspect: Aspect | None) -> str:
    if aspect and aspect.array:
        return f"{aspect.dtype} {list(aspect.array.shape)}"
    return aspect.text if aspect else "missing"


class Contrast:
    def __init__(self, channel: Channel, names: tuple[str, str], tolerance: Tolerance) -> None:
        self._channel, self._names, self._tolerance = channel, names, tolerance

    def _of_arrays(self, key: str, old: Aspect, new: Aspect) -> Difference | None:
        assert old.array and new.array
        before, now = old.array.load(), new.array.load()
        is_alike = (old.dtype, before.shape) == (new.dtype, now.shape)
        if is_alike and before.tobytes() == now.tobytes():
            return None
        if is_alike and max(self._tolerance) < 0 and _differs_in_last_bits_only(before, now):
            return None
        sides = [
            {**one._asdict(), "dtype": dtype, "shape": str(list(one.shape)), "length": one.size}
            for one, dtype in ((old.array, old.dtype), (new.array, new.dtype))
        ]
        answer: Any = self._channel.ask_with_files(
            {}, "compare_arrays", sides=sides, names=self._names, tolerance=self._tolerance
        )
        if "text" not in answer:
            return None
        lead = (
            ""
            if old.subject == "y"
            else f"in {old.subject.replace('y', 'the result', old.kind == 'result')}, "
        )
        kind: Any = "values" if is_alike else "wider" if _is_wider(before, now) else "form"
        return Difference(kind, key, lead + answer["text"], answer["difference"])

    def _of_aspects(self, key: str, old: Aspect | None, new: Aspect | None) -> Difference | None:
        some, (reference, other) = old or new, self._names
        assert some
        if old and new and old.array and new.array:
            return self._of_arrays(key, old, new)
        if some.kind == "sharing":
            text = f"in {other} the result shares memory with {some.subject}, and one of the two "
            return None if old else Difference("sharing", key, f"{text}is changed later")
        if some.kind == "change":
            where, otherwise = self._names if old else self._names[::-1]
            subject = some.subject.removesuffix(" after the call")
            return Difference(
                "form", key, f"it changes {subject} in {where}, and not in {otherwise}"
            )
        if _described(old) == _described(new):
            return None
        subject = some.subject.replace("y", "the result", some.kind == "result")
        subject = subject.replace("list(the result.state_dict())", "the list of its state's keys")
        text = f"{subject} is {_described(old)} in {reference} and {_described(new)} in {other}"
        return Difference("form", key, text)

    def differences(self, old: Result, new: Result) -> Iterator[Difference]:
        """In the order in which a call makes them. `old` has no error."""
        if new.error:
            yield Difference("error", "", f"it fails in {self._names[1]}: {new.error}")
            return
        backward = old.aspects.get('gradient "done"')
        has_gradients = bool(backward and backward.text == "done")
        # Nothing depends on the None that a call such as copy_ used to return.
        has_result = any(one.kind == "result" for one in old.aspects.values())
        is_compared = {"gradient": has_gradients, "result": has_result}
        for key, aspect in {**old.aspects, **new.aspects}.items():
            if is_compared.get(aspect.kind, True):
                found = self._of_aspects(key, old.aspects.get(key), new.aspects.get(key))
                if found:
                    yield found


def _numbers(result: Result | None, key: str) -> Any:
    aspect = result.aspects.get(key) if result else None
    return aspect.array.load() if aspect and aspect.array else None


def are_identical(first: Result, second: Result | None, key: str) -> bool:
    return bool(numpy.array_equal(*(_bytes(_numbers(one, key)) for one in (first, second))))


def _bytes(array: Any) -> bytes:
    return b"" if array is None else bytes(array.tobytes())


def is_rounding(key: str, old: Result, new: Result, exact: Result | None, is_random: bool) -> bool:
    """Whether the reference's own result is about as far from what it gives in float64."""
    before, now, true = (_numbers(one, key) for one in (old, new, exact))
    if true is None or before.dtype.kind not in "fc" or true.shape != before.shape:
        return False
    own = _gap(true, before)
    if is_random and not own < 0.01 * _size(true):  # float64 has drawn other numbers
        return False
    return bool(numpy.isfinite(own)) and _gap(now, before) <= _NOISE_MARGIN * own
