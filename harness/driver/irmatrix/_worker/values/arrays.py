"""Copies the numbers out of whatever Paddle hands over."""

from __future__ import annotations

from typing import Any

import numpy
import paddle

from .value_log import Array

_to_numpy = paddle.Tensor.numpy
_core = paddle.base.core
DENSE_TENSOR = getattr(_core, "DenseTensor", None) or _core.LoDTensor
_dense_to_numpy = DENSE_TENSOR.__array__
_NAMES = {
    numpy.dtype(name): name
    for name in (
        "bool uint8 int8 uint16 int16 uint32 int32 uint64 int64 "
        "float16 float32 float64 complex64 complex128"
    ).split()
}


def array_of(value: Any, numbers: Any = None) -> Array | None:
    """`numbers` is the value's own array, if that has been made already."""
    is_tensor = isinstance(value, paddle.Tensor)
    if numbers is not None:
        pass
    elif is_tensor and (value.is_sparse() or value._is_dense_tensor_hold_allocation()):
        numbers = _to_numpy(value.to_dense() if value.is_sparse() else value)
    elif isinstance(value, DENSE_TENSOR) and value._is_initialized():
        numbers = _dense_to_numpy(value)
    elif isinstance(value, (numpy.ndarray, bool, int, float, complex)):
        numbers = numpy.asarray(value)
    name = _NAMES.get(numbers.dtype) if numbers is not None else None
    if name in ("uint16", "int8"):  # Paddle's stand-ins for floats that NumPy lacks
        own = str(value.dtype).rpartition(".")[2].lower() if is_tensor else ""
        is_bits = name == "uint16" and own != "uint16"
        name = "bfloat16" if is_bits else own if own.startswith("float8") else name
    return Array(numbers, name) if name else None
