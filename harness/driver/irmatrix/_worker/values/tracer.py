"""Logs the inputs and results of each call that the project makes into Paddle."""

from __future__ import annotations

import sys
import weakref
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from inspect import CO_VARARGS, CO_VARKEYWORDS
from itertools import islice
from types import FrameType
from typing import Any, Callable, Optional

import numpy
import paddle

from .arrays import array_of
from .call_sites import CallSite, CallSites, Origin
from .value_log import Array, ValueLog, bucket_size

_MAX_OPERANDS = 64
_SYMBOLIC = tuple(
    filter(None, (getattr(paddle.pir, name, None) for name in ("Value", "OpResult")))
) + (paddle.static.Variable,)
# They return nothing, and change a tensor.
_CHANGES = ("backward", "step", "minimize", "__setitem__", "set_value")
# Of the helpers that converted code calls, these build an op.
_CONTROL_FLOW = ("convert_while_loop", "convert_ifelse")

# Each has a name that is the same in every column.
Operands = Iterable[tuple[object, Optional[Array]]]


def is_symbolic(value: object) -> bool:
    # In Paddle 2, isinstance calls a Tensor a Variable.
    return issubclass(type(value), _SYMBOLIC)


def _flatten(values: Iterable[Any], depth: int = 3) -> Iterator[Any]:
    for value in values:
        if issubclass(type(value), (paddle.Tensor, numpy.ndarray, *_SYMBOLIC)):
            yield value
        elif isinstance(value, (list, tuple, dict)) and depth:
            items = list(value.values()) if isinstance(value, dict) else value
            yield from _flatten(items[:_MAX_OPERANDS], depth - 1)


def _parameters(arguments: list[Any]) -> list[Any]:
    """The state on which one of Paddle's own layers or optimizers works."""
    first = arguments[0] if arguments else None
    owner: Any = first[0] if type(first) is tuple and first else first
    if isinstance(owner, paddle.optimizer.Optimizer):
        return list(_flatten([owner._parameter_list]))
    is_paddles = isinstance(owner, paddle.nn.Layer) and owner.forward.__module__.startswith(
        "paddle"
    )
    return list(owner.parameters()) if is_paddles and "_sub_layers" in vars(owner) else []


@dataclass
class Call:
    site: CallSite
    number: int
    index: int  # how often its site was reached before
    operands: list[Any] = field(default_factory=list)
    inputs: list[Array | None] = field(default_factory=list)
    parameters: list[Any] = field(default_factory=list)
    changes: str = ""
    variables: list[str] = field(default_factory=list)  # that a loop or a branch of a graph sets
    read_variables: Callable[[], Any] | None = None
    is_op: bool = False  # a loop or a branch on Python's own values builds none
    inner_results: list[Any] = field(default_factory=list)  # of the project's last call within it


class Tracer:
    def __init__(self, sites: CallSites, log: ValueLog) -> None:
        self._sites, self._log = sites, log
        self._open: list[tuple[FrameType, Call]] = []
        self._producers: dict[int, tuple[Any, int]] = {}
        self._leaves: dict[int, Any] = {}
        self._calls = self._last_backward = 0
        self._reached: Counter[str] = Counter()
        self.on_build: Callable[[Call, list[Any]], None] = lambda call, results: None

    def reset(self) -> None:
        self._reached.clear()
        self._leaves.clear()
        self._producers.clear()

    def install(self) -> None:
        sys.setprofile(self._on_event)

    def producer(self, value: object) -> int:
        reference, number = self._producers.get(id(value), (None, 0))
        return number if reference and reference() is value else 0

    def set_producer(self, value: object, number: int) -> None:
        key = id(value)
        self._producers[key] = weakref.ref(value, lambda _: self._producers.pop(key, None)), number

    def copy(self, value: object) -> Array | None:
        array = array_of(value.copy() if isinstance(value, numpy.ndarray) else value)
        return array and array._replace(producer=self.producer(value))

    def next_call(self, site: CallSite) -> Call:
        self._calls += 1
        self._reached[site.key] += 1
        return Call(site, self._calls, self._reached[site.key] - 1)

    def is_logged(self, call: Call) -> bool:
        return call.index % bucket_size(call.index) == 0 and not self._log.is_full

    def log(self, call: Call, inputs: Operands, results: Operands) -> None:
        for role, operands in (("input", inputs), ("result", results)):
            for name, array in islice(operands, _MAX_OPERANDS):
                if array:
                    self._log.add_traced(
                        call.site, f"{role} {name}", array, call.index, call.number
                    )

    def _enter(self, frame: FrameType) -> None:
        name = frame.f_code.co_name
        if self._open and name in _CHANGES and not self._open[-1][1].changes:
            self._open[-1][1].changes = name
        if self._open and name in ("while_loop", "cond"):
            self._open[-1][1].is_op = True
        is_helper = "/dy2static/convert_" in frame.f_code.co_filename and name not in _CONTROL_FLOW
        site = None if is_helper or name == "<module>" else self._sites.find(frame.f_back)
        if not site:
            return
        call = self.next_call(site)
        self._open.append((frame, call))
        call.changes = name if name in _CHANGES else ""
        code = frame.f_code
        count = (
            code.co_argcount
            + code.co_kwonlyargcount
            + sum(bool(code.co_flags & flag) for flag in (CO_VARARGS, CO_VARKEYWORDS))
        )
        arguments = [frame.f_locals.get(one) for one in code.co_varnames[:count]]
        if name in _CONTROL_FLOW:
            call.variables = list(frame.f_locals["return_name_ids"] or ())
            call.read_variables = frame.f_locals.get("getter") or frame.f_locals["get_args"]
        call.parameters = _parameters(arguments)
        call.operands = [*_flatten(arguments), *call.parameters][:_MAX_OPERANDS]
        tensors = [one for one in call.operands if isinstance(one, paddle.Tensor)]
        leaves = [one for one in tensors if not one.stop_gradient and one.is_leaf]
        if len(self._leaves) < _MAX_OPERANDS:
            self._leaves.update((id(one), one) for one in leaves)
        if self.is_logged(call):
            call.inputs = [self.copy(one) for one in call.operands]

    def _changed(self, call: Call) -> list[Any]:
        if call.changes == "backward":
            return [leaf.grad for leaf in self._leaves.values()]
        return call.parameters or call.operands[:1] if call.changes else []

    def _leave(self, call: Call, returned: object) -> None:
        results = [one for one in _flatten([returned]) if not isinstance(one, numpy.ndarray)]
        if self._open and self._open[-1][1].read_variables:
            self._open[-1][1].operands += filter(is_symbolic, call.operands)
        if call.read_variables:
            variables = zip(call.variables, call.read_variables() or () if call.is_op else ())
            # to_static's own variables differ between Paddles.
            own = {name: one for name, one in variables if is_symbolic(one) and name[:2] != "__"}
            call.variables, results = list(own), list(own.values())
        if any(map(is_symbolic, results)):
            return self.on_build(call, results)
        results = results or self._changed(call)
        if call.changes == "step" and self.is_logged(call):
            backward = self._last_backward
            gradients = (array_of(one.grad) for one in call.parameters[: _MAX_OPERANDS // 2])
            call.inputs[_MAX_OPERANDS // 2 :] = []
            call.inputs += [one and one._replace(producer=backward) for one in gradients]
        elif call.changes == "backward":
            self._last_backward = call.number
        # A layer of the project hands on what a call within it has made.
        made = [one for one in results if one is not None and self.producer(one) < call.number]
        if made and self.is_logged(call):
            call.inputs += map(self.copy, call.inner_results)
            self.log(call, enumerate(call.inputs), enumerate(map(array_of, results)))
        for one in made:
            self.set_producer(one, call.number)
        if self._open and results:
            self._open[-1][1].inner_results = results

    def _on_event(self, frame: FrameType, event: str, argument: object) -> None:
        with suppress(Exception):  # a call that cannot be read is left out
            if event == "call" and self._sites.origin(frame) is Origin.PADDLE:
                self._enter(frame)
            elif event == "return" and self._open and self._open[-1][0] is frame:
                self._leave(self._open.pop()[1], argument)
