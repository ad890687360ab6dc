"""Infers what an expression stands for: something in Paddle or NumPy, or an object of a graph."""

from __future__ import annotations

import ast
import builtins
from typing import NamedTuple, Optional

from .causes import PIR_CLASSES
from .changes import Changes
from .modules import Module, Named, load


class Known(NamedTuple):
    """`form` is `name` for the thing itself, or `object`, `list` or `member` of that class.

    It is `module` for a file of the project, whose path is then the name.
    """

    name: str
    form: str = "name"


class Scope(dict[str, Optional[Known]]):
    def __init__(self, outer: Scope | None = None) -> None:
        self.outer = outer

    def holder_of(self, name: str | None) -> Scope | None:
        scope: Scope | None = self
        while scope is not None and name not in scope:
            scope = scope.outer
        return scope

    def find(self, name: str | None) -> Known | None:
        holder = self.holder_of(name)
        return holder[str(name)] if holder else None


_PROGRAM, _BLOCK, _OPERATOR, _VARIABLE = (Known(kind, "object") for kind in PIR_CLASSES)
_VARIABLES = Known("Variable", "list")
_CLASSES = {
    **{f"paddle.{module}.Program": _PROGRAM for module in ("static", "base")},
    "paddle.static.Variable": _VARIABLE,
}
_RESULTS = {
    **{
        f"paddle.{module}.{function}": _PROGRAM
        for module in ("static", "base")
        for function in ("Program", "default_main_program", "default_startup_program")
    },
    "paddle.static.data": _VARIABLE,
    "paddle.static.create_parameter": _VARIABLE,
    "Program.clone": _PROGRAM,
    "Program._prune": _PROGRAM,
    "Program.list_vars": _VARIABLES,
    "Program.all_parameters": _VARIABLES,
    "Block.all_parameters": _VARIABLES,
    "Block.var": _VARIABLE,
    **{f"Program.{method}": _BLOCK for method in ("global_block", "current_block", "block")},
}
_ATTRIBUTES = {
    "Program.blocks": Known("Block", "list"),
    "Block.ops": Known("Operator", "list"),
    "Block.program": _PROGRAM,
    "Operator.block": _BLOCK,
    "Variable.block": _BLOCK,
    "Variable.op": _OPERATOR,
}
# Nothing but a Program has these, so they show what their owner is.
_ONLY_ON_PROGRAMS = ("global_block", "current_block", "list_vars")
_KEEP_ELEMENTS = ("list", "tuple", "reversed", "sorted", "tqdm")


def key_of(node: ast.expr) -> str | None:
    """The name in a scope of a variable, or of an attribute of self."""
    if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == "self":
        return f"self.{node.attr}"
    return node.id if isinstance(node, ast.Name) else None


def element_of(known: Known | None) -> Known | None:
    return Known(known.name, "object") if known and known.form == "list" else None


class Inference:
    def __init__(self, changes: Changes, module: Module) -> None:
        self._module, self._changes = module, changes
        self.scope = Scope()
        self.starred: list[str] = []  # modules of `from ... import *`
        self._old = changes.old or changes.new

    def instance_of(self, known: Known | None) -> Known | None:
        if not known or known.form != "name" or not known.name.startswith("paddle."):
            return None
        is_class = self._old.describe(known.name).get("kind") == "class"
        return _CLASSES.get(known.name, Known(known.name, "object")) if is_class else None

    def known_as(self, named: Named) -> Known | None:
        """A name that is gone is reported in the file that takes it from Paddle."""
        if isinstance(named, Module):
            return Known(named.path, "module")
        is_there = isinstance(named, str) and not self._changes.missing_name(named)
        return Known(str(named)) if is_there else None

    def _name(self, node: ast.Name) -> Known | None:
        holder = self.scope.holder_of(node.id)
        if holder:
            return holder[node.id]
        if hasattr(builtins, node.id):
            return None
        names = (f"{module}.{node.id}" for module in self.starred)
        found = next((Known(name) for name in names if self._old.has(name)), None)
        return found or self.known_as(self._module.starred_name(node.id))

    def _attribute(self, node: ast.Attribute) -> Known | None:
        key = key_of(node)
        if key:
            return self.scope.find(key)
        owner = self.infer(node.value)
        if owner and owner.form == "module":
            return self.known_as(load(owner.name).member(node.attr))
        if owner is None and node.attr == "main_program":
            return _PROGRAM
        if owner is None and node.attr in _ONLY_ON_PROGRAMS:
            owner = _PROGRAM
            if key_of(node.value):
                self.scope[str(key_of(node.value))] = owner
        if owner is None or owner.form in ("list", "member"):
            return None
        name = f"{owner.name}.{node.attr}"
        return Known(name) if owner.form == "name" else _ATTRIBUTES.get(name, Known(name, "member"))

    def _call(self, node: ast.Call) -> Known | None:
        callee = self.infer(node.func)
        first = self.infer(node.args[0]) if node.args else None
        if callee is None:
            keeps = getattr(node.func, "id", getattr(node.func, "attr", None)) in _KEEP_ELEMENTS
            return first if keeps and element_of(first) else None
        if callee.name in _RESULTS:
            return _RESULTS[callee.name]
        module, _, last = callee.name.rpartition(".")
        if module == "paddle.static.nn" and last in ("fc", "conv2d", "batch_norm", "embedding"):
            return _VARIABLE
        if first == _VARIABLE and module in ("paddle", "paddle.nn.functional"):
            return _VARIABLE
        return self.instance_of(callee)

    def infer(self, node: ast.expr | None) -> Known | None:
        if isinstance(node, ast.Name):
            return self._name(node)
        if isinstance(node, ast.Attribute):
            return self._attribute(node)
        if isinstance(node, ast.Call):
            return self._call(node)
        if isinstance(node, ast.BinOp):
            return _VARIABLE if _VARIABLE in map(self.infer, (node.left, node.right)) else None
        if not isinstance(node, ast.Subscript):
            return None
        if isinstance(node.slice, ast.Slice):
            whole = self.infer(node.value)
            return whole if element_of(whole) else None
        return self.items_of(node.value).get(getattr(node.slice, "value", None)) or element_of(
            self.infer(node.value)
        )

    def items_of(self, node: ast.expr) -> dict[object, Known | None]:
        """By position, for what is unpacked."""
        if isinstance(node, (ast.Tuple, ast.List)):
            return dict(enumerate(map(self.infer, node.elts)))
        if isinstance(node, ast.Call):
            callee = self.infer(node.func)
            if callee and callee.name.endswith(".load_inference_model"):
                return {0: _PROGRAM, 2: _VARIABLES}
        return {}
