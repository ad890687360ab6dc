"""Goes through the project's functions with what is known of their arguments."""

from __future__ import annotations

import ast
import functools
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Callable, Union

from ..modules import Definition, Function, Module, Named, ancestry, imports_of
from . import dtypes
from .values import (
    INTEGER,
    REAL,
    Event,
    Graph,
    Instance,
    Items,
    Library,
    Method,
    Number,
    Several,
    Tensor,
    Value,
    element_of,
    join,
)

_MAX_DEPTH = 6
_MAX_VISITS = 4  # of one function, each with other arguments
_COMPARISONS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow)
_ASKS_FOR_DTYPE = ("dtype", "is_floating_point", "is_integer", "isinstance", "is_tensor")
_OPEN = Number("int64", is_open=True)
_EAGER, _NOT_EAGER = "in eager mode", "not in eager mode"  # as tests in a converted function

Names = dict[str, Value]
Bindings = dict[str, Union[ast.stmt, ast.expr]]  # where each name was last bound


def _value_of(named: Named) -> Value:
    return Library(named) if isinstance(named, str) else named


def _method(kind: Definition, name: str) -> Definition | None:
    for owner in ancestry(kind):
        for node in reversed(owner.node.body) if isinstance(owner, Definition) else ():
            if isinstance(node, ast.FunctionDef) and node.name == name:
                return Definition(owner.module, node)  # type: ignore[union-attr]
    return None


def _is_open(value: Value) -> bool:
    return any(map(_is_open, value.elements)) if isinstance(value, Several) else value == _OPEN


class Flow:
    def __init__(self) -> None:
        self.events: set[Event] = set()
        self._results: dict[tuple[object, ...], Value] = {}
        self._visits: Counter[tuple[object, ...]] = Counter()
        self._fields: dict[Definition, Names] = {}
        self._depth = 0

    def read(self, module: Module) -> None:
        """Events may also lie in the modules that this one calls."""
        self._depth = 0
        _Frame(self, module, {}, is_converted=False).block(module.tree.body)

    def forget_modules(self) -> None:
        for held in (self._results, self._visits, self._fields):
            held.clear()

    def fields(self, kind: Definition) -> Names:
        """The layers that an instance holds."""
        if kind not in self._fields:
            self._fields[kind] = {}
            constructor = _method(kind, "__init__")
            if constructor:
                self._run(constructor, self._bound(constructor, [Instance(kind)], {}), False)
        return self._fields[kind]

    def _bound(self, function: Definition, given: Sequence[Value], named: Names) -> Names:
        assert not isinstance(function.node, ast.ClassDef)
        arguments = function.node.args
        positional = [*arguments.posonlyargs, *arguments.args]
        names: Names = {one.arg: None for one in (*positional, *arguments.kwonlyargs)}
        for parameter, default in zip(reversed(positional), reversed(arguments.defaults)):
            if dtypes.dtype_named(getattr(default, "value", None)) and "**" not in named:
                names[parameter.arg] = getattr(default, "value", None)
        names.update(zip((one.arg for one in positional), given))
        names.update((name, value) for name, value in named.items() if name in names)
        for parameter in positional:
            if parameter.annotation and names[parameter.arg] is None:
                is_tensor = function.module.resolve(parameter.annotation) == "paddle.Tensor"
                names[parameter.arg] = Tensor() if is_tensor else None
        if arguments.vararg:
            rest = tuple(given[len(positional) :])
            names[arguments.vararg.arg] = Several(rest) if rest else None
        if arguments.kwarg:
            names[arguments.kwarg.arg] = None
        return names

    def _run(self, function: Definition, names: Names, is_converted: bool) -> Value:
        self._depth += 1
        frame = _Frame(self, function.module, dict(names), is_converted)
        frame.block(function.node.body)
        shown = {name: Tensor("bool") for name in frame.conditions if name in names}
        if shown:  # a later line has shown what an earlier one was given
            frame = _Frame(self, function.module, {**names, **shown}, is_converted)
            frame.block(function.node.body)
        self._depth -= 1
        return join(*frame.returned) if frame.returned else None

    def call(
        self, function: Definition, given: Sequence[Value], named: Names, is_converted: bool
    ) -> Value:
        names = self._bound(function, given, named)
        place = (function.module.path, function.node.lineno, is_converted)
        key = (*place, *names.values())
        if key not in self._results:
            if self._depth >= _MAX_DEPTH or self._visits[place] >= _MAX_VISITS:
                return None
            self._visits[place] += 1
            self._results[key] = None  # for a function that calls itself
            self._results[key] = self._run(function, names, is_converted)
        return self._results[key]


class _Frame:
    """One pass through a function or a module. A loop's body is read once."""

    def __init__(self, flow: Flow, module: Module, names: Names, is_converted: bool) -> None:
        self._flow, self._module, self._names = flow, module, names
        self._is_converted = is_converted
        self._assigned: Bindings = {}
        self._controls: tuple[str, ...] = ()  # the graph's `if` and `while` that are open
        self.returned: list[Value] = []
        self.conditions: set[str] = set()  # names, never assigned here, that must be bool

    def _event(self, name: str, node: ast.expr | ast.stmt) -> Event:
        position = node.lineno, node.end_lineno or node.lineno, node.col_offset, node.end_col_offset
        return Event(name, self._module.path, position)

    def _note(self, name: str, node: ast.expr | ast.stmt) -> None:
        self._flow.events.add(self._event(name, node))

    def block(self, body: Sequence[ast.stmt]) -> bool:
        """Returns whether its end is reached."""
        for statement in body:
            if isinstance(statement, ast.Return):
                self.returned.append(self.value(statement.value))
            if isinstance(statement, (ast.Return, ast.Raise, ast.Continue, ast.Break)):
                return False
            self.value(statement)
        return True

    def value(self, node: ast.AST | None) -> Value:
        return _reader_for(type(node).__name__)(self, node)

    def _other(self, node: ast.AST | None) -> None:
        for child in ast.iter_child_nodes(node) if node else ():
            if isinstance(child, ast.expr):
                self.value(child)

    def _bind(self, target: ast.expr, value: Value, statement: ast.stmt | None = None) -> None:
        if isinstance(target, ast.Name):
            self._names[target.id] = value
            self._assigned[target.id] = statement or target
        elif isinstance(target, (ast.Tuple, ast.List)):
            elements = value.elements if isinstance(value, Several) else ()
            for index, inner in enumerate(target.elts):
                fits = len(elements) == len(target.elts)
                self._bind(inner, elements[index] if fits else element_of(value), statement)
        elif isinstance(target, ast.Starred):
            self._bind(target.value, None)
        elif isinstance(target, ast.Attribute):
            owner = self.value(target.value)
            if isinstance(owner, Instance):
                # Any method may change a tensor or a number, but a layer stays.
                kept = value if isinstance(value, (Instance, Library, Graph)) else None
                fields = self._flow.fields(owner.kind)
                fields[target.attr] = kept if fields.get(target.attr, kept) == kept else None

    def _Assign(self, node: ast.Assign) -> None:
        value = self.value(node.value)
        for target in node.targets:
            self._bind(target, value, node)

    def _AnnAssign(self, node: ast.AnnAssign) -> None:
        self._bind(node.target, self.value(node.value), node)

    def _NamedExpr(self, node: ast.NamedExpr) -> Value:
        self._bind(node.target, self.value(node.value))
        return self._names[node.target.id]

    def _AugAssign(self, node: ast.AugAssign) -> None:
        result = self._operator(node, self.value(node.target), self.value(node.value))
        self._bind(node.target, result, node)

    def _Import(self, node: ast.Import | ast.ImportFrom) -> None:
        for name, wanted in imports_of(node):
            if name != "*":
                self._names[name] = _value_of(self._module.imported(wanted))

    _ImportFrom = _Import

    def _definition(self, node: Function, owner: Instance | None) -> Value:
        function = Definition(self._module, node)
        decorators = [self.value(one) for one in node.decorator_list]
        is_static = any(getattr(one, "id", "").endswith("method") for one in node.decorator_list)
        callee = Method(function, owner) if owner and not is_static else function
        graph = next((one for one in decorators if isinstance(one, Graph)), None)
        if graph:
            return self._convert(callee, graph.inputs)
        self._apply(callee, [], {})
        return callee

    def _FunctionDef(self, node: Function) -> None:
        self._names[node.name] = self._definition(node, None)

    _AsyncFunctionDef = _FunctionDef

    def _ClassDef(self, node: ast.ClassDef) -> None:
        kind = self._names[node.name] = Definition(self._module, node)
        self._flow.fields(kind)
        for method in node.body:
            if isinstance(method, ast.FunctionDef) and method.name != "__init__":
                self._definition(method, Instance(kind))

    def _either(self, *blocks: Sequence[ast.stmt]) -> list[tuple[Names, Bindings]]:
        """Reads each from the same start. Returns the names at the ends that are reached."""
        before, assigned, ends = self._names, self._assigned, []
        for block in blocks:
            self._names, self._assigned = dict(before), {}
            if self.block(block):
                ends.append((self._names, self._assigned))
        self._names, self._assigned = before, assigned
        for name in {name for _, own in ends for name in own}:
            before[name] = join(*(names[name] for names, _ in ends if name in names))
        for _, own in ends:
            assigned.update(own)
        return ends

    def _test(self, test: ast.expr) -> Value:
        """What follows a question about a dtype may be meant for other dtypes than ours."""
        value = self.value(test)
        lines = self._module.lines[test.lineno - 1 : test.end_lineno]
        if any(word in line for line in lines for word in _ASKS_FOR_DTYPE):
            for node in ast.walk(test):
                if isinstance(node, ast.Name) and isinstance(self._names.get(node.id), Tensor):
                    self._names[node.id] = None
        return value

    def _compare_ends(self, ends: list[tuple[Names, Bindings]]) -> None:
        """Of two ways through an `if` or a loop that is a part of the graph."""
        for name in {name for _, assigned in ends for name in assigned} if len(ends) == 2 else ():
            kinds = [getattr(names.get(name), "dtype", None) for names, _ in ends]
            has_tensor = any(isinstance(names.get(name), Tensor) for names, _ in ends)
            if has_tensor and None not in kinds and kinds[0] != kinds[1]:
                own = [(kind, one[1][name]) for kind, one in zip(kinds, ends) if name in one[1]]
                self._note("branch dtypes", min(own, key=lambda one: one[0] == "float")[1])

    @contextmanager
    def _within(self, statement: str, test: Value) -> Iterator[bool]:
        """Gives whether the statement becomes a part of the graph."""
        before = self._controls
        if self._is_converted and isinstance(test, Tensor) and not test.is_numpy:
            self._controls += (statement,)
        yield self._controls != before
        self._controls = before

    def _If(self, node: ast.If) -> None:
        test = self._test(node.test)
        if test == _EAGER:
            self.block(node.orelse)
            return
        with self._within("if", test) as is_in_graph:
            ends = self._either(node.body, node.orelse)
        if is_in_graph:
            self._compare_ends(ends)

    def _IfExp(self, node: ast.IfExp) -> Value:
        self._test(node.test)
        return join(self.value(node.body), self.value(node.orelse))

    def _While(self, node: ast.While) -> None:
        with self._within("while", self._test(node.test)):
            self._either(node.body + node.orelse, [])

    def _For(self, node: ast.For) -> None:
        self._bind(node.target, element_of(self.value(node.iter)))
        self._either(node.body + node.orelse, [])

    def _With(self, node: ast.With) -> None:
        for item in node.items:
            self.value(item.context_expr)
            if item.optional_vars:
                self._bind(item.optional_vars, None)
        self.block(node.body)

    def _Try(self, node: ast.Try) -> None:
        self._either(node.body + node.orelse, *(handler.body for handler in node.handlers))
        self.block(node.finalbody)

    _AsyncFor, _AsyncWith = _For, _With

    def _Match(self, node: Any) -> None:
        self._either(*(case.body for case in node.cases), [])

    def _ListComp(self, node: ast.ListComp | ast.GeneratorExp) -> Value:
        outer = self._names, self._assigned
        self._names, self._assigned = dict(self._names), {}
        for generator in node.generators:
            self._bind(generator.target, element_of(self.value(generator.iter)))
            for test in generator.ifs:
                self._test(test)
        element = self.value(node.elt)
        self._names, self._assigned = outer
        return Items(element)

    _GeneratorExp = _ListComp

    def _Lambda(self, node: ast.expr) -> None:
        """Its names are its own, and nothing is known of them."""

    _DictComp = _SetComp = _Lambda

    def _Constant(self, node: ast.Constant) -> Value:
        if isinstance(node.value, str):
            return node.value if len(node.value) < 10 else None
        if node.value is None or node.value is True:
            return str(node.value)
        return {int: INTEGER, float: REAL}.get(type(node.value))

    def _Name(self, node: ast.Name) -> Value:
        if node.id in self._names:
            return self._names[node.id]
        return _value_of(self._module.name(node.id))

    def _Tuple(self, node: ast.Tuple | ast.List) -> Value:
        elements = tuple(map(self.value, node.elts))
        return None if any(isinstance(one, ast.Starred) for one in node.elts) else Several(elements)

    _List = _Tuple

    def _UnaryOp(self, node: ast.UnaryOp) -> Value:
        operand = self.value(node.operand)
        if isinstance(node.op, ast.Not):
            return _NOT_EAGER if operand == _EAGER else None
        return operand

    def _BoolOp(self, node: ast.BoolOp) -> Value:
        values = []
        for operand in node.values:
            values.append(self.value(operand))
            if values[-1] == (_EAGER if isinstance(node.op, ast.And) else _NOT_EAGER):
                return values[-1]
        return join(*values)

    def _mix(self, node: ast.expr | ast.stmt, left: Value, right: Value) -> None:
        if dtypes.clash(left, right) and not self._is_widened([left, right]):
            self._note("mixed dtypes", node)

    def _is_widened(self, operands: Sequence[Value]) -> bool:
        """Whether their dtypes differ only because one has become wider, which is noted."""
        tensors = [one for one in operands if isinstance(one, Tensor)]
        origins = {one.widened for one in tensors if one.widened}
        if not any(one.dtype == "int32" for one in tensors):
            return False
        self._flow.events |= origins
        return bool(origins)

    def _operator(self, node: ast.BinOp | ast.AugAssign, left: Value, right: Value) -> Value:
        if not isinstance(node.op, _ARITHMETIC):
            return join(left, right) if isinstance(left, Tensor) else None
        self._mix(node, left, right)
        return dtypes.combined(left, right, "float" if isinstance(node.op, ast.Div) else None)

    def _BinOp(self, node: ast.BinOp) -> Value:
        return self._operator(node, self.value(node.left), self.value(node.right))

    def _Compare(self, node: ast.Compare) -> Value:
        left, right, *more = map(self.value, (node.left, *node.comparators))
        if more or not isinstance(node.ops[0], _COMPARISONS):
            return None
        if isinstance(left, Several) and isinstance(right, Several):
            if self._is_converted and (_is_open(left) or _is_open(right)):
                self._note("open shapes compared", node)
        self._mix(node, left, right)
        return dtypes.combined(left, right, "bool")

    def _Subscript(self, node: ast.Subscript) -> Value:
        whole = self.value(node.value)
        indices = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        values = [self.value(one) for one in indices]
        if isinstance(whole, Tensor):
            kept = sum(isinstance(one, ast.Slice) for one in indices) + values.count("None")
            picked = sum(not isinstance(one, ast.Slice) for one in indices) - values.count("None")
            has_dots = any(getattr(one, "value", None) is ... for one in indices)
            rank = max(kept, has_dots, (whole.rank or 0) - picked)
            return replace(whole, rank=rank, open_axes=())
        if not isinstance(whole, Several):
            return whole if isinstance(node.slice, ast.Slice) else element_of(whole)
        try:
            if not isinstance(node.slice, ast.Slice):
                return whole.elements[ast.literal_eval(node.slice)]
            bounds = (node.slice.lower, node.slice.upper, node.slice.step)
            start, stop, step = (ast.literal_eval(one) if one else None for one in bounds)
            return Several(whole.elements[start:stop:step])
        except (ValueError, TypeError, IndexError):
            return None

    def _shape(self, owner: Value) -> Value:
        if not isinstance(owner, Tensor) or not owner.open_axes or not self._is_converted:
            return Items(INTEGER)
        axes = range(owner.rank or 0)
        return Several(tuple(_OPEN if axis in owner.open_axes else INTEGER for axis in axes))

    def _member(self, owner: Value, name: str) -> Value:
        if isinstance(owner, Library) and not owner.is_object:
            return Library(f"{owner.name}.{name}")
        if isinstance(owner, Module):
            return _value_of(owner.member(name))
        if isinstance(owner, Instance):
            fields = self._flow.fields(owner.kind)
            function = None if name in fields else _method(owner.kind, name)
            is_plain = function and not any(
                isinstance(one, ast.Name) for one in function.node.decorator_list
            )
            return Method(function, owner) if function and is_plain else fields.get(name)
        if name == "shape":
            return self._shape(owner)
        return owner.dtype if name == "dtype" and isinstance(owner, Tensor) else None

    def _Attribute(self, node: ast.Attribute) -> Value:
        return self._member(self.value(node.value), node.attr)

    def _convert(self, callee: Value, inputs: Value) -> Graph:
        callee = callee.callee if isinstance(callee, Graph) else callee
        graph = Graph(callee, inputs)
        if callee:
            self._apply(graph, [], {})
        return graph

    def _apply(self, callee: Value, given: list[Value], named: Names) -> Value:
        is_converted = self._is_converted or isinstance(callee, Graph)
        if isinstance(callee, Graph):
            if callee.callee is None and given:  # as a decorator
                return self._convert(given[0], callee.inputs)
            given = list(callee.inputs.elements) if isinstance(callee.inputs, Several) else given
            callee = callee.callee
        if isinstance(callee, Instance):
            callee = self._member(callee, "forward") or self._member(callee, "__call__")
        if isinstance(callee, Method):
            given, callee = [callee.owner, *given], callee.function
        if isinstance(callee, Library) and dtypes.FLOAT_LAYERS.match(callee.name):
            return Tensor("float") if callee.is_object else Library(callee.name, is_object=True)
        if not isinstance(callee, Definition):
            return None
        if isinstance(callee.node, ast.ClassDef):
            return Instance(callee)
        return self._flow.call(callee, given, named, is_converted)

    def _input_spec(self, node: ast.Call, given: list[Value], named: Names) -> Tensor:
        dtype = dtypes.dtype_named(named.get("dtype", given[1] if len(given) > 1 else "float"))
        shapes = [*node.args[:1], *(one.value for one in node.keywords if one.arg == "shape")]
        sizes = [ast.unparse(size) for one in shapes for size in getattr(one, "elts", ())]
        axes = tuple(axis for axis, size in enumerate(sizes) if size in ("None", "-1"))
        return Tensor(dtype, len(sizes), open_axes=axes)

    def _operands(self, name: str, given: list[Value]) -> Iterator[Value]:
        for value in given[1:] if name == "where" else given:
            yield from value.elements if isinstance(value, Several) else [value]

    def _show_tensors(self, node: ast.Call, name: str) -> None:
        """Notes what a call shows of the names that it is given."""
        condition = getattr(node.args[0], "id", "") if len(node.args) == 3 else ""
        if name == "where" and self._names.get(condition, "") in (None, Tensor()):
            self.conditions |= {condition} - self._assigned.keys()
        keywords = [one.value for one in node.keywords if one.arg in ("x", "input", "label")]
        for argument in [*node.args[: dtypes.tensors_taken_by(name)], *keywords]:
            if isinstance(argument, ast.Name) and self._names.get(argument.id, "") is None:
                self._names[argument.id] = Tensor()

    def _library(self, node: ast.Call, dotted: str, given: list[Value], named: Names) -> Value:
        module, _, name = dotted.rpartition(".")
        first = given[0] if given else None
        if dotted == "paddle.jit.to_static":  # without full_graph, Python runs what would fail
            inputs = named.get("input_spec", given[1] if len(given) > 1 else None)
            return self._convert(first, inputs) if named.get("full_graph") == "True" else first
        if dotted == "paddle.jit.save":
            inputs = named.get("input_spec", given[2] if len(given) > 2 else None)
            return self._convert(first or named.get("layer"), inputs)
        if name in ("in_dynamic_mode", "in_dygraph_mode") and self._is_converted:
            return _EAGER
        if name == "InputSpec":
            return self._input_spec(node, given, named)
        if dotted == "paddle.shape":
            return Tensor("int64", 1, self._event("wider shape", node))
        if module not in ("paddle", "paddle.Tensor", "paddle.nn.functional", "numpy"):
            return self._apply(Library(dotted), given, named)
        if name == "cumsum" and isinstance(first, Tensor) and module != "numpy":
            if first.dtype == "int32" and len(given) < 3 and "dtype" not in named:
                return Tensor("int64", 1, self._event("wider cumsum", node))
        if name == "register_hook" and self._is_converted:
            self._note("hook in a graph", node)
        if module != "numpy" and name in dtypes.STRICT:
            self._is_widened(list(self._operands(name, given)))
        if module in ("paddle", "paddle.nn.functional"):
            self._show_tensors(node, name)
        return dtypes.result_of(name, given, named, is_numpy=module == "numpy")

    def _builtin(self, node: ast.Call, name: str, given: list[Value]) -> Value:
        first = given[0] if given else None
        if name in ("min", "max") and len(given) > 1:
            if self._is_converted and _OPEN in given:
                self._note("open size in min or max", node)
            return join(*given) if isinstance(first, Number) else None
        if name in ("list", "tuple", "reversed") and isinstance(first, (Items, Several)):
            return first if name != "reversed" else Items(element_of(first))
        if name == "enumerate":
            return Items(Several((INTEGER, element_of(first))))
        if name in ("int", "float") and self._is_converted:  # there it may cast a tensor
            return None
        return {"len": INTEGER, "int": INTEGER, "float": REAL, "range": Items(INTEGER)}.get(name)

    def _Call(self, node: ast.Call) -> Value:
        function = node.func
        owner = self.value(function.value) if isinstance(function, ast.Attribute) else None
        given = [self.value(one) for one in node.args]
        named = {one.arg or "**": self.value(one.value) for one in node.keywords}
        for index, argument in enumerate(node.args):
            if isinstance(argument, ast.Starred):
                given, named["**"] = given[:index], None
        if isinstance(function, ast.Attribute):
            name = function.attr
            if owner is None and (name == "astype" or name in dtypes.ONLY_ON_TENSORS):
                owner = Tensor(is_numpy=True)
            if isinstance(owner, Tensor) and name in dtypes.ONLY_ON_TENSORS:
                owner = replace(owner, is_numpy=False)
            if isinstance(owner, Tensor):
                module = "numpy" if owner.is_numpy else "paddle.Tensor"
                return self._library(node, f"{module}.{name}", [owner, *given], named)
            if name == "append" and owner == Several(()) and self._controls[-2:] == ("while", "if"):
                self._note("list filled in a branch", node)
            if isinstance(owner, (Items, Several)) and isinstance(function.value, ast.Name):
                self._bind(function.value, None)  # the method may change the list
            callee = self._member(owner, name)
        else:
            callee = self.value(function)
        if isinstance(callee, Library) and not callee.is_object:
            return self._library(node, callee.name, given, named)
        if callee is None and isinstance(function, ast.Name) and function.id not in self._names:
            return self._builtin(node, function.id, given)
        return self._apply(callee, given, named)


@functools.cache
def _reader_for(kind: str) -> Callable[[_Frame, ast.AST | None], Value]:
    return getattr(_Frame, f"_{kind}", _Frame._other)
