"""What is known of a value. None stands for a value of which nothing is."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

from ..facts import Position
from ..modules import Definition

Value = object


class Event(NamedTuple):
    name: str
    file: str
    position: Position


@dataclass(frozen=True)
class Tensor:
    dtype: str | None = None  # "float" stands for any of the floating-point ones
    rank: int | None = None  # 0 if it may have no dimensions, and otherwise the least number
    widened: Event | None = None  # where it became int64, if the old Paddle had int32
    is_numpy: bool = False  # or it may be
    open_axes: tuple[int, ...] = ()  # those whose size an export leaves open


@dataclass(frozen=True)
class Number:
    dtype: str  # that of a tensor that is made of it
    is_open: bool = False  # a size that an export leaves open


@dataclass(frozen=True)
class Items:
    """A sequence whose elements are alike."""

    element: Value


@dataclass(frozen=True)
class Several:
    """A sequence of known length."""

    elements: tuple[Value, ...]


@dataclass(frozen=True)
class Library:
    """Something in Paddle or NumPy, or with `is_object` an instance of it."""

    name: str
    is_object: bool = False


@dataclass(frozen=True)
class Instance:
    kind: Definition


@dataclass(frozen=True)
class Method:
    function: Definition
    owner: Instance


@dataclass(frozen=True)
class Graph:
    """What to_static has converted as a whole."""

    callee: Value
    inputs: Value = None  # its input_spec


INTEGER, REAL = Number("int64"), Number("float")


def element_of(value: Value) -> Value:
    if isinstance(value, Several):
        return join(*value.elements) if value.elements else None
    if isinstance(value, Tensor):
        return replace(value, rank=max((value.rank or 1) - 1, 0))
    return value.element if isinstance(value, Items) else None


def join(first: Value, *others: Value) -> Value:
    """What holds for each of them."""
    for other in others:
        if first == other:
            continue
        if isinstance(first, Tensor) and isinstance(other, Tensor):
            ranks = [one.rank for one in (first, other) if one.rank is not None]
            dtype = first.dtype if first.dtype == other.dtype else None
            is_alike = first.is_numpy == other.is_numpy
            rank = min(ranks) if len(ranks) == 2 or 0 in ranks else None
            first = Tensor(dtype, rank, is_numpy=first.is_numpy) if is_alike else None
        elif isinstance(first, Number) and isinstance(other, Number):
            is_open = first.is_open or other.is_open
            first = Number(first.dtype, is_open) if first.dtype == other.dtype else None
        else:
            return None
    return first
