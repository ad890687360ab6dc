"""Keeps the calls that this Paddle takes, and for which it agrees with itself."""

from __future__ import annotations

import ctypes
import functools
import hashlib
import runpy
import tempfile
from typing import Any, Callable

import forks
import matrix_support
import numpy
import paddle
from calls import Call, eager_lines, graph_lines
from matrix_support import Results

IMPORTS = """import unittest
from math import inf, nan

import numpy as np
import paddle
from matrix_support import Input, as_static_graph, check, drawn, under_to_static
"""
_M_PERTURB = -6


def _digest(filling: int, call: Call) -> bytes:
    """Fresh memory gets this filling, so a result that reads it differs from run to run."""
    ctypes.CDLL(None).mallopt(_M_PERTURB, filling)
    paddle.seed(0)
    numpy.random.seed(0)
    names: dict[str, Any] = {}
    with paddle.utils.unique_name.guard():
        exec("\n".join([IMPORTS, *eager_lines(call)]), names)
    results = matrix_support.leaves(names.get("y"))
    tensors = [one for one in results if isinstance(one, paddle.Tensor) and one.is_dense()]
    for end in tensors:
        if not end.stop_gradient and (end.is_floating_point() or end.is_complex()):
            end.backward(paddle.ones_like(end), retain_graph=True)
    tensors += [names[name].grad for name in call.inputs if names[name].grad is not None]
    return hashlib.sha1(b"".join(one.numpy().tobytes() for one in tensors)).digest()


def _steady(calls: list[Call]) -> list[bool]:
    first = forks.each(functools.partial(_digest, 0x11), calls, in_one_fork=200)
    ran = [call for call, digest in zip(calls, first) if digest]
    second = iter(forks.each(functools.partial(_digest, 0xBD), ran, in_one_fork=200))
    return [bool(digest) and digest == next(second) for digest in first]


def _results(run: Callable[[Any], Results], call: Call) -> Results | None:
    with tempfile.NamedTemporaryFile("w", suffix=".py") as file:  # to_static reads the source
        file.write("\n".join([IMPORTS, *graph_lines(call, "Example")]))
        file.flush()
        example = runpy.run_path(file.name)["Example"]
        found = run(example)
        are_numbers = all(one.dtype != object for one in found.values())
        is_right = are_numbers and not matrix_support.mismatch_with_eager_mode(found, example)
        return found if is_right else None


def _kept(calls: list[Call], try_all: Callable[[list[Call]], list[Any]]) -> list[tuple[Call, Any]]:
    """Each with its outcome. A call that is not valid with gradients is tried without them."""
    tried = dict(enumerate(zip(calls, try_all(calls))))
    again = {
        at: call._replace(has_gradients=False)
        for at, (call, outcome) in tried.items()
        if not outcome and call.has_gradients
        if any(one.dtype.kind in "fc" for one in call.inputs.values())
    }
    tried.update(zip(again, zip(again.values(), try_all(list(again.values())))))
    return [(call, outcome) for call, outcome in tried.values() if outcome]


def in_eager_mode(calls: list[Call]) -> list[Call]:
    return [call for call, _ in _kept(calls, _steady)]


def in_graphs(calls: list[Call], run: Callable[[Any], Results]) -> list[tuple[Call, Results]]:
    """Those whose graph gives what eager mode does."""
    return _kept(calls, lambda some: forks.each(functools.partial(_results, run), some, 50))
