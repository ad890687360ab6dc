"""Says what kind of call this is, and what is special in its data. docs/replay.md has the rules."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from time import perf_counter
from typing import Any

import numpy
import paddle

from ..values.arrays import array_of

_KEPT_VISITS = frozenset([1, 2, 3, *(16**power for power in range(1, 8))])
_SAMPLES_OF_A_TRAIT = 2
_MAX_ITEMS = 8
_SMALL_FLOATS, _SMALL_INTEGERS, _LARGE = 1 << 12, 1 << 16, 1 << 20
_FREE_SECONDS, _SHARE_OF_TIME = 0.1, 0.03

# What these give turns on single elements, so none of their calls goes unseen.
CHOOSES = re.compile(r"(?i)round|sign|clip|max(?!.?pool)|(?<!g)min|sort|topk|median|loss|entropy")

_Tensor = paddle.Tensor
_PLAIN = (bool, str, type(None))
_SHAPE_KINDS = {0: "empty", 1: "single"}


def kind_of(value: Any, depth: int = 2) -> object:
    """Calls whose arguments are of the same kinds are taken to go the same way through Paddle."""
    kind = type(value)
    if issubclass(kind, _Tensor):  # in Paddle 2, isinstance is slow for what is no tensor
        shape = value.shape
        extreme = _SHAPE_KINDS.get(max(shape, default=1) * (0 not in shape))
        is_strided = value.is_dense() and not value.is_contiguous()
        return value.dtype.value, len(shape), extreme, value.stop_gradient, is_strided
    if kind in _PLAIN:
        return value
    if kind is int or kind is float:
        return kind.__name__, value < 0
    if issubclass(kind, (list, tuple)) and depth:
        return tuple([kind_of(item, depth - 1) for item in value[:_MAX_ITEMS]])
    if kind is slice:
        return "slice", kind_of(value.step)
    if kind is numpy.ndarray:
        return value.dtype.char, value.ndim
    return "other"


def portable_kind(value: Any, depth: int = 2) -> object:
    """What two Paddles agree on when the project does the same on both."""
    if issubclass(type(value), _Tensor):
        return re.sub(r"^int\d+", "int", str(value.dtype).rpartition(".")[2])
    if isinstance(value, (list, tuple)) and depth:
        return [portable_kind(item, depth - 1) for item in value[:_MAX_ITEMS]]
    if isinstance(value, (int, float)) and not isinstance(value, bool):
        return "int" if isinstance(value, int) else "float"
    return value if isinstance(value, _PLAIN) and len(str(value)) < 20 else "other"


def tensors_in(values: Iterable[Any], depth: int = 2) -> Iterator[Any]:
    for value in values:
        if issubclass(type(value), _Tensor):
            yield value
        elif type(value) in (list, tuple) and depth:
            yield from tensors_in(value[:_MAX_ITEMS], depth - 1)


def _ties(array: Any) -> Iterator[str]:
    yield "tie"
    for name, pick in (("greatest", numpy.max), ("least", numpy.min)):
        if numpy.count_nonzero(array == pick(array)) > 1:
            yield f"tie of the {name}"
        for axis in {0, array.ndim - 1} if array.ndim > 1 else ():
            extremes = pick(array, axis, keepdims=True)
            if numpy.count_nonzero(array == extremes) > extremes.size:
                yield f"tie of the {name} on axis {axis}"


def _traits_of_floats(array: Any) -> Iterator[str]:
    ordered = numpy.sort(array, axis=None)
    if ordered[-1] != ordered[-1]:
        yield "nan"
    if ordered[0] < 0:
        yield "negative"
    if numpy.count_nonzero(ordered[1:] == ordered[:-1]):
        yield from _ties(array)
    doubled = ordered + ordered
    exact = doubled[doubled == numpy.floor(doubled)]
    if exact.size:
        if not exact.all():
            yield "zero"
        if numpy.isinf(exact).any():
            yield "infinity"
        # Of an odd and an even number, on each side of zero.
        for rest in set(numpy.fmod(exact, 4).tolist()) & {-3, -1, 1, 3}:
            yield f"half {rest}"


def _traits_of_integers(array: Any) -> Iterator[str]:
    ordered = numpy.sort(array, axis=None)
    least, greatest = ordered[0], ordered[-1]
    if least <= 0:
        yield "zero" if least == 0 else "minus one" if least == -1 else "negative"
    if least == greatest:
        yield "constant"
    elif numpy.count_nonzero(ordered[1:] == ordered[:-1]):
        yield "tie"


def traits_of(values: list[Any], has_time: bool) -> Iterator[tuple[int, str]]:
    """What the data has that a Paddle may treat in its own way, for each tensor by its number."""
    bounds = [one for one in values if type(one) in (int, float)]
    earlier = None
    for number, tensor in enumerate(tensors_in(values)):
        size = 1
        for length in tensor.shape:
            size *= length
        if not size or size > (_LARGE if has_time else _SMALL_INTEGERS) or not tensor.is_dense():
            continue
        array = array_of(tensor)
        if not array or array.dtype == "bfloat16" or array.numbers.dtype.kind not in "fi":
            continue
        numbers, is_float = array.numbers, array.numbers.dtype.kind == "f"
        if is_float and size > _SMALL_FLOATS and not has_time:
            continue
        for trait in _traits_of_floats(numbers) if is_float else _traits_of_integers(numbers):
            yield number, trait
        for position, bound in enumerate(bounds):
            if numpy.count_nonzero(numbers == bound):
                yield number, f"at bound {position}"
        if earlier is not None and (earlier.shape == numbers.shape or 1 in (earlier.size, size)):
            with suppress(ValueError):
                if numpy.count_nonzero(earlier == numbers):
                    yield number, "equals the one before"
        earlier = numbers


class Series:
    """The calls of one kind at one place."""

    def __init__(self, signature: str, tag: str) -> None:
        self.signature, self.tag = signature, tag
        self.visits = 0
        self.is_recordable = True
        self.is_novel = False  # the latest call has a trait that those before it lack
        self._traits: Counter[tuple[int, str]] = Counter()

    def is_due(self, traits: Iterable[tuple[int, str]]) -> bool:
        self.visits += 1
        rare = [one for one in traits if self._traits[one] < _SAMPLES_OF_A_TRAIT]
        self.is_novel = self.visits > 1 and any(one not in self._traits for one in rare)
        self._traits.update(rare)
        return bool(rare) or self.visits in _KEPT_VISITS


class Allowance:
    """The time that may go into looking at calls."""

    def __init__(self) -> None:
        self._start = perf_counter()
        self.spent = 0.0

    def has_time(self, now: float) -> bool:
        return self.spent < _FREE_SECONDS + _SHARE_OF_TIME * (now - self._start)
