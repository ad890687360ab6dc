"""The parts of Paddle whose calls are recorded."""

from __future__ import annotations

import enum
import functools
import inspect
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from types import BuiltinFunctionType, FunctionType, MethodDescriptorType
from typing import Any

import paddle

_FUNCTIONS = (
    *("paddle", "paddle.nn.functional", "paddle.linalg", "paddle.fft", "paddle.signal"),
    *("paddle.sparse", "paddle.sparse.nn.functional", "paddle.geometric", "paddle.incubate"),
    "paddle.vision.ops",
)
# Where Paddle defines what computes, as against what saves, seeds or configures.
_COMPUTING = (
    *("paddle.tensor.", "paddle.nn.functional.", "paddle.fft", "paddle.signal", "paddle.sparse."),
    *("paddle.geometric.", "paddle.incubate.tensor.", "paddle.incubate.operators."),
    *("paddle.vision.ops", "paddle.base.dygraph.generated_", "paddle.base.libpaddle"),
)
_CLASSES = (
    *("paddle.nn", "paddle.nn.initializer", "paddle.optimizer", "paddle.optimizer.lr"),
    *("paddle.regularizer", "paddle.vision.ops"),
)
# They compute nothing, give memory that is not set, or work on files.
_LEFT_OUT = frozenset(
    "empty empty_like set_printoptions check_shape is_tensor is_floating_point is_integer "
    "is_complex read_file create_parameter create_tensor".split()
)
_OWN_METHODS = frozenset(
    "astype clone copy_ set_value to to_dense to_sparse_coo to_sparse_csr coalesce".split()
)
OPERATORS = {
    **{"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%"},
    **{"pow": "**", "matmul": "@", "and": "&", "or": "|", "xor": "^", "lshift": "<<"},
    **{"rshift": ">>", "eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="},
}
_SPECIAL_METHODS = frozenset(
    [f"__{side}{name}__" for name in OPERATORS for side in ("", "r")]
    + ["__neg__", "__invert__", "__abs__", "__getitem__", "__setitem__"]
)
# The calls within these are recorded instead. One result of many steps would gather their rounding.
_CONTAINERS = re.compile(
    r"(Layer|Module|Parameter)(List|Dict)?|Sequential|Transformer.*|BeamSearchDecoder|LRScheduler|"
    r"Optimizer"
)


class Kind(enum.Enum):
    FUNCTION = enum.auto()
    METHOD = enum.auto()  # of a tensor
    CONSTRUCTOR = enum.auto()
    MEMBER = enum.auto()  # of a layer or an initializer
    STEP = enum.auto()  # of an optimizer


class Target:
    def __init__(self, kind: Kind, name: str, original: Any, owner: type | None = None) -> None:
        self.kind, self.name, self.original, self.owner = kind, name, original, owner
        self.last = name.rpartition(".")[2]
        self.has_recipe = kind not in (Kind.FUNCTION, Kind.METHOD)  # for its first argument
        self.is_in_place = self.last in ("__setitem__", "set_value", "__call__") or (
            self.last.endswith("_") and not self.last.endswith("__")
        )

    @functools.cached_property
    def _parameters(self) -> list[inspect.Parameter]:
        with suppress(TypeError, ValueError):
            listed = list(inspect.signature(self.original).parameters.values())
            return listed[self.kind is Kind.CONSTRUCTOR :]
        return []

    @functools.cached_property
    def positional(self) -> list[str]:
        """The names of its positional parameters, without a constructor's self."""
        return [one.name for one in self._parameters if one.kind <= one.POSITIONAL_OR_KEYWORD]

    @functools.cached_property
    def defaults(self) -> dict[str, str]:
        plain = (one for one in self._parameters if type(one.default) in (bool, int, float, str))
        return {one.name: repr(one.default) for one in plain}


Slot = tuple[Any, str, Target]  # a module or a class, and its attribute


def _public(module_name: str) -> Iterator[tuple[Any, str, Any]]:
    module = sys.modules.get(module_name)
    for name in dict.fromkeys(getattr(module, "__all__", ())):
        yield module, name, vars(module).get(name)


def _computes(name: str, value: Any) -> bool:
    is_function = isinstance(value, (FunctionType, BuiltinFunctionType))
    return is_function and name not in _LEFT_OUT and str(value.__module__).startswith(_COMPUTING)


def _functions() -> Iterator[Slot]:
    targets: dict[int, Target] = {}
    for module_name in _FUNCTIONS:
        for module, name, value in _public(module_name):
            if _computes(name, value):
                target = Target(Kind.FUNCTION, f"{module_name}.{name}", value)
                yield module, name, targets.setdefault(id(value), target)


def _methods() -> Iterator[Slot]:
    for name, value in list(vars(paddle.Tensor).items()):
        is_listed = name in _SPECIAL_METHODS or name in _OWN_METHODS
        if (is_listed and isinstance(value, (FunctionType, MethodDescriptorType))) or (
            name[0] != "_" and _computes(name, value)
        ):
            yield paddle.Tensor, name, Target(Kind.METHOD, f"paddle.Tensor.{name}", value)


def _members(owner: type) -> tuple[Kind, tuple[str, ...]]:
    if issubclass(owner, paddle.optimizer.Optimizer):
        return Kind.STEP, ("step", "minimize")
    if issubclass(owner, paddle.nn.Layer):
        return Kind.MEMBER, ("forward", "get_initial_states", "astype", "to")
    return Kind.MEMBER, ("__call__",) if ".initializer" in owner.__module__ else ()


def _classes() -> Iterator[Slot]:
    named = {paddle.ParamAttr: "paddle.ParamAttr"}
    for module_name in _CLASSES:
        for _, name, value in _public(module_name):
            if isinstance(value, type) and not _CONTAINERS.fullmatch(name):
                named.setdefault(value, f"{module_name}.{name}")
    members: dict[tuple[type, str], Kind] = {}
    for owner, name in named.items():
        if "__init__" in vars(owner):
            yield owner, "__init__", Target(Kind.CONSTRUCTOR, name, vars(owner)["__init__"], owner)
        kind, wanted = _members(owner)
        for member in wanted:  # where it is defined, so that the order of a subclass's bases holds
            home = next((base for base in owner.__mro__ if member in vars(base)), None)
            if home and (home, member) != (paddle.nn.Layer, "forward"):
                members[home, member] = kind
    for (home, member), kind in members.items():
        yield home, member, Target(kind, member, vars(home)[member], home)


def slots() -> list[Slot]:
    """They are all listed before any is replaced."""
    return [*_functions(), *_methods(), *_classes()]


def identities() -> set[int]:
    """Of the functions and classes whose calls the scan can count."""
    return {
        id(target.owner or target.original)
        for _, _, target in slots()
        if target.kind in (Kind.FUNCTION, Kind.CONSTRUCTOR)
    }
