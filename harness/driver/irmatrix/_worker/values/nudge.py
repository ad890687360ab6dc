"""Moves the parameters that are about to be trained by less than the tolerance.

Training can turn rounding into large differences. What this run changes shows by how much.
"""

from __future__ import annotations

import functools
import weakref
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy
import paddle

from ..._base.converted import never_converted

_SHARE = 1e-5
_LOW_BITS = 0xFF

# Before the watcher wraps them: these values do not leave Paddle for the project.
_to_numpy = paddle.Tensor.numpy


def _nudged(values: Any) -> Any:
    """A round number, such as 0 or 1, stays: no rounding made it, and it may lie on a bound."""
    if values.dtype not in (numpy.float32, numpy.float64):
        return values
    is_round = values.view(f"u{values.itemsize}") & _LOW_BITS == 0
    factors = 1 + numpy.random.RandomState(0).uniform(-_SHARE, _SHARE, values.shape)
    return numpy.where(is_round, values, values * factors).astype(values.dtype)


def _nudge_eager(optimizer: Any) -> None:
    for one in optimizer._parameter_list or ():
        for parameter in one["params"] if isinstance(one, dict) else [one]:
            parameter.set_value(_nudged(_to_numpy(parameter)))


def _nudge_static(parameters: Iterable[Any]) -> None:
    for parameter in parameters:
        tensor = paddle.static.global_scope().find_var(parameter.name).get_tensor()
        at = tensor._place()
        place = paddle.CUDAPlace(at.gpu_device_id()) if at.is_gpu_place() else paddle.CPUPlace()
        tensor.set(_nudged(numpy.array(tensor)), place)


def _after_first_call(owner: Any, name: str, act: Any, subject_of: Any) -> None:
    original = getattr(owner, name)
    seen: weakref.WeakSet[Any] = weakref.WeakSet()

    @functools.wraps(original)
    def nudging(*args: Any, **kwargs: Any) -> Any:
        result = original(*args, **kwargs)
        with suppress(Exception):  # then nothing is put down to rounding
            subject = subject_of(*args, **kwargs)
            if subject not in seen:
                seen.add(subject)
                act(subject)
        return result

    setattr(owner, name, never_converted(nudging))


def install() -> None:
    # Again after the first step, since weights may be loaded once the optimizer has been made.
    for name in ("__init__", "_create_optimization_pass"):
        _after_first_call(paddle.optimizer.Optimizer, name, _nudge_eager, lambda one, *_, **__: one)
    _after_first_call(
        paddle.static.Executor,
        "run",
        lambda program: _nudge_static(program.global_block().all_parameters()),
        lambda _, program=None, *__, **___: program or paddle.static.default_main_program(),
    )
