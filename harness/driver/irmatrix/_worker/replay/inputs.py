"""A sample's arrays as source text: the real ones, or short stand-ins for those that are large."""

from __future__ import annotations

from typing import Any

import numpy

MAX_LISTED = 24
_MAX_CHOICES = 8


def _listed(array: Any) -> str:
    if array.ndim:
        return f"[{', '.join(map(_listed, array))}]"
    if array.dtype.kind == "c":
        return f"complex({_listed(array.real)}, {_listed(array.imag)})"
    return str(array[()]).replace("nan", "np.nan").replace("inf", "np.inf")


def literal(array: Any) -> str:
    if not array.size:
        return f"np.zeros({list(array.shape)}, {array.dtype.name!r})"
    return f"np.array({_listed(array)}, {array.dtype.name!r})"


def _notable(array: Any) -> Any:
    """The extremes, and a few of the values that lie on a threshold."""
    values = numpy.unique(array)
    picks = [values[:1], values[-1:]]
    if array.dtype.kind == "f":
        with numpy.errstate(all="ignore"):
            picks += [values[numpy.abs(values) % 2 == rest][:2] for rest in (0.5, 0, 1)]
    picks.append(values[:: values.size // _MAX_CHOICES + 1])
    return numpy.array(list(dict.fromkeys(numpy.concatenate(picks)))[:_MAX_CHOICES], array.dtype)


def stand_in(array: Any, number: int, is_smooth: bool) -> str:
    """Smooth floats have no ties, and so show only the changes that need none."""
    if array.size <= MAX_LISTED:
        return literal(array)
    generator, shape = f"np.random.RandomState({number})", list(array.shape)
    if (array == array.flat[0]).all():
        return f"np.full({shape}, {_listed(array.flat[0])}, {array.dtype.name!r})"
    if is_smooth and array.dtype.kind == "f" and numpy.isfinite(array).all():
        bounds = f"{array.min():.3g}, {array.max():.3g}"
        return f"{generator}.uniform({bounds}, {shape}).astype({array.dtype.name!r})"
    return f"{generator}.choice({literal(_notable(array))}, {shape})"
