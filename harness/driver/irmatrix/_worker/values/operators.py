"""Gives the methods that Tensor has in C a Python frame, so that the tracer sees their results."""

from __future__ import annotations

import functools
from types import MethodDescriptorType, WrapperDescriptorType
from typing import Any, Callable

import paddle

from ..._base.converted import never_converted

_GIVE_NO_TENSOR = ("numpy", "item", "__init__", "__getattribute__", "__setattr__", "__delattr__")


def _framed(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def operator(*args: Any, **kwargs: Any) -> Any:
        return method(*args, **kwargs)

    return never_converted(operator)


def install() -> None:
    for name, method in list(vars(paddle.Tensor).items()):
        is_native = isinstance(method, (MethodDescriptorType, WrapperDescriptorType))
        is_public = name.endswith("__") or not name.startswith("_")
        if is_native and is_public and name not in _GIVE_NO_TENSOR:
            setattr(paddle.Tensor, name, _framed(method))
