"""Makes more calls from one. Many are invalid, and the reference's Paddle sorts those out."""

from __future__ import annotations

import ast
import functools
import inspect
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy
import paddle
from calls import Call

_DTYPES = ("float32", "float64", "int32", "int64", "bool", "complex64")
_FILLINGS = {
    "ties": [2, 2, 1, 1, 2, 0, 0],
    "halves and zero": [0.5, 0, -0.5, 1.5, 2.5, -1.5, -2.5, 1],
}
_LITERALS = (bool, int, float, str, type(None))


def _floats(call: Call) -> dict[str, Any]:
    return {name: one for name, one in call.inputs.items() if one.dtype.kind == "f"}


def _with(call: Call, label: str, changed: dict[str, Any]) -> Iterator[Call]:
    if changed:
        yield call._replace(label=label, inputs={**call.inputs, **changed})


def _starting_with(array: Any, values: list[Any]) -> Any:
    changed = array.copy()
    changed.flat[: len(values)] = values[: array.size]
    return changed


def _of_dtypes(call: Call) -> Iterator[Call]:
    first = next(iter(call.inputs.values()))
    alike = {name: one for name, one in call.inputs.items() if one.dtype == first.dtype}
    for dtype in _DTYPES:
        if dtype != first.dtype and first.dtype.kind != "c":
            yield from _with(call, dtype, {name: one.astype(dtype) for name, one in alike.items()})


def _of_shapes(call: Call) -> Iterator[Call]:
    inputs, shape = call.inputs.items(), next(iter(call.inputs.values())).shape
    if shape and all(shape):
        scalars = {name: numpy.array(one.flat[0]) for name, one in inputs if one.shape == shape}
        yield from _with(call, "0-d", scalars)
        empty = {name: one[:0] for name, one in inputs if one.shape[:1] == shape[:1]}
        yield from _with(call, "empty", empty)
        yield call._replace(label="strided", is_strided=True)


def _of_values(call: Call) -> Iterator[Call]:
    """Integers keep theirs, since an index out of range reads memory that is not set."""
    floats = _floats(call)
    for label, values in _FILLINGS.items():
        filled = {
            name: numpy.resize(values, one.shape).astype(one.dtype) for name, one in floats.items()
        }
        yield from _with(call, label, filled)
    first = list(floats.items())[:1]
    yield from _with(call, "NaN", {name: _starting_with(one, [numpy.nan]) for name, one in first})


class _Arguments:
    """Those of the line that names the API, by their parameters."""

    def __init__(self, call: Call) -> None:
        self._call = call
        last = call.api.rpartition(".")[2]
        self._line = max(at for at, line in enumerate(call.lines) if f".{last}(" in line)
        module: Any = ast.parse(call.lines[self._line])
        self._statement = module.body[0]
        callee = functools.reduce(getattr, call.api.split(".")[1:], paddle)
        listed = list(inspect.signature(callee).parameters.values())[".Tensor." in call.api :]
        self.parameters = [one for one in listed if one.kind == one.POSITIONAL_OR_KEYWORD]
        node = self._statement.value
        if len(node.args) > len(self.parameters):
            raise ValueError("it takes any number of arguments")
        self._positional = len(node.args)
        self.given = {
            **{one.name: ast.unparse(text) for one, text in zip(self.parameters, node.args)},
            **{one.arg: ast.unparse(one.value) for one in node.keywords},
        }
        self.defaults = {
            one.name: repr(one.default) for one in self.parameters if type(one.default) in _LITERALS
        }

    def literals(self) -> dict[str, Any]:
        found = {}
        for name, text in {**self.defaults, **self.given}.items():
            with suppress(ValueError):
                found[name] = ast.literal_eval(text)
        return found

    def written(self, label: str, changes: dict[str, str], positional: int = 0) -> Call:
        given = {**self.given, **changes}
        ahead = [one.name for one in self.parameters[: positional or self._positional]]
        texts = [given.pop(name) for name in ahead]
        texts += [f"{name}={text}" for name, text in given.items()]
        target, callee = self._statement.targets[0].id, ast.unparse(self._statement.value.func)
        lines = list(self._call.lines)
        lines[self._line] = f"{target} = {callee}({', '.join(texts)})"
        return self._call._replace(label=label, lines=tuple(lines))


def _of_arguments(call: Call, arguments: _Arguments) -> Iterator[Call]:
    literals = arguments.literals()
    known = {**arguments.defaults, **arguments.given}
    names = [one.name for one in arguments.parameters]
    if set(names) <= set(known):
        yield arguments.written("by position", known, positional=len(names))
    for name, value in literals.items():
        if type(value) is bool:
            yield arguments.written(f"{name}={not value}", {name: str(not value)})
        elif name in ("axis", "dim") and call.inputs and value in (None, 0, 1, 2):
            axis = -1 if value is None else value - next(iter(call.inputs.values())).ndim
            yield arguments.written("negative axis", {name: str(axis)})
        elif name.endswith(("_index", "_idx")) and type(value) is int:
            integers = {key: one for key, one in call.inputs.items() if one.dtype.kind == "i"}
            padded = {key: _starting_with(one, [value]) for key, one in list(integers.items())[:1]}
            yield from _with(call, f"{name} in the data", padded)
    bounds = [value for value in literals.values() if type(value) is float]
    first = list(_floats(call).items())[: bool(bounds)]
    at_bounds = {name: _starting_with(one, bounds) for name, one in first}
    yield from _with(call, "arguments in the data", at_bounds)


def variants_of(call: Call) -> list[Call]:
    found = [*_of_dtypes(call), *_of_shapes(call), *_of_values(call)] if call.inputs else []
    with suppress(ValueError, AttributeError):  # an operator, or a function without a signature
        found += _of_arguments(call, _Arguments(call))
    return found


def twins_of(call: Call) -> Iterator[Call]:
    """The same call as a tensor's method, and in place. Those have few examples of their own."""
    module, _, last = call.api.rpartition(".")
    start = re.match(rf"y = {call.api}\((\w+=)?x0", call.lines[0])
    if len(call.lines) > 1 or not start:
        return
    rest = call.lines[0][start.end() :]
    yield call._replace(api=f"{call.api}_", lines=(f"y = {call.api}_(x0{rest}",))
    for name in (last, f"{last}_") if module in ("paddle", "paddle.linalg") else ():
        line = f"y = x0.{name}({rest.removeprefix(', ')}"
        yield call._replace(api=f"paddle.Tensor.{name}", lines=(line,))
