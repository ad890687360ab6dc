"""Hands values to the runner, which compares them between columns."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Mapping
from typing import Any

_MAX_DEPTH = 64
_MAX_PARTS = 1_000_000

# NumPy has none of these, so Paddle gives it their bits as integers.
_NARROW_FLOATS = ("bfloat16", "float8_e4m3fn", "float8_e5m2")
_TOO_WIDE = {"float128": "float64", "complex256": "complex128"}

Part = tuple[dict[str, Any], bytes]
Described = tuple[dict[str, Any], list[bytes]]


def _array_part(path: str, value: Any, own_dtype: str) -> Part:
    """`own_dtype` is what the value called its type before it became an array."""
    shape = str(list(value.shape))
    dtype = own_dtype if own_dtype in _NARROW_FLOATS else value.dtype.name
    if dtype not in _NARROW_FLOATS and value.dtype.kind not in "biufc":
        return {"path": path, "shape": shape, "text": repr(value.tolist())}, b""
    storage = _TOO_WIDE.get(dtype, dtype)
    if dtype not in _NARROW_FLOATS:
        value = value.astype(storage, copy=False)  # in this machine's byte order, too
    return {"path": path, "shape": shape, "dtype": dtype, "storage": storage}, value.tobytes()


def _numbers_part(path: str, numbers: list[Any], shape: str) -> Part:
    if any(isinstance(number, complex) for number in numbers):
        storage = "complex128"
        packed = array("d", [half for n in numbers for half in (n.real, n.imag)]).tobytes()
    elif any(isinstance(number, float) for number in numbers):
        storage, packed = "float64", array("d", numbers).tobytes()
    else:
        storage, packed = "int64", array("q", numbers).tobytes()
    return {"path": path, "shape": shape, "storage": storage}, packed


def _is_number(value: object) -> bool:
    return isinstance(value, (float, complex)) or (isinstance(value, int) and abs(value) < 1 << 63)


def _parts(path: str, value: Any, depth: int) -> Iterator[Part]:
    if depth > _MAX_DEPTH:
        raise ValueError(f"irmatrix.same takes values nested at most {_MAX_DEPTH} deep")
    own_dtype = str(getattr(value, "dtype", "")).rpartition(".")[2].lower()
    if hasattr(value, "numpy"):
        value = value.numpy()
    if hasattr(value, "dtype") and hasattr(value, "tobytes"):
        yield _array_part(path, value, own_dtype)
    elif _is_number(value):
        yield _numbers_part(path, [value], "[]")
    elif isinstance(value, Mapping):
        keys = sorted(value, key=repr)
        yield {"path": path, "text": f"the keys {keys!r}"}, b""
        for key in keys:
            yield from _parts(f"{path}[{key!r}]", value[key], depth + 1)
    elif isinstance(value, (list, tuple)) and all(map(_is_number, value)):
        yield _numbers_part(path, list(value), f"[{len(value)}]")
    elif isinstance(value, (list, tuple)):
        yield {"path": path, "text": f"a sequence of {len(value)}"}, b""
        for index, item in enumerate(value):
            yield from _parts(f"{path}[{index}]", item, depth + 1)
    elif value is None or isinstance(value, (str, bytes, int)):
        yield {"path": path, "text": repr(value)}, b""
    else:
        raise TypeError(
            f"irmatrix.same cannot compare {path}, a {type(value).__name__}; give it arrays, "
            "tensors, numbers, strings or None, alone or in lists, tuples and dicts"
        )


def describe(name: str, value: object, rtol: float | None, atol: float | None) -> Described:
    if not all(bound is None or 0 <= bound < float("inf") for bound in (rtol, atol)):
        raise ValueError("irmatrix.same needs rtol and atol to be finite and not negative")
    parts = list(_parts(name, value, 0))
    if len(parts) > _MAX_PARTS:
        raise ValueError(f"irmatrix.same takes at most {_MAX_PARTS} parts; hand over arrays")
    description = {
        "name": name,
        "rtol": None if rtol is None else float(rtol),
        "atol": None if atol is None else float(atol),
        "parts": [{**part, "bytes": len(packed)} for part, packed in parts],
    }
    return description, [packed for _, packed in parts]


def same(name: str, value: object, rtol: float | None = None, atol: float | None = None) -> None:
    """Makes the case red unless every column in which it passes hands over this same value.

    Floats agree if |a - b| <= atol + rtol * |b|, by default with rtol=1e-5 and atol=1e-8.
    Integers must be equal unless a tolerance is given. Outside the runner nothing is compared.
    """
    from ._channel import active_channel

    description, numbers = describe(str(name), value, rtol, atol)
    channel = active_channel("irmatrix.same")
    if channel:
        channel.ask_with_files({".value": numbers}, "same", **description)
