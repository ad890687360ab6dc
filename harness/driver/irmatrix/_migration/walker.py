"""Walks the code of one file that the new Paddle would run, and checks each use of Paddle."""

from __future__ import annotations

import ast
import functools
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Callable, Union

from .causes import OvertakenPatch, needs_pir
from .changes import Changes
from .checks import Checks
from .finding import Cause, Finding
from .guards import Guards, Truth
from .inference import Inference, Known, Scope, element_of, key_of
from .modules import LIBRARIES, Definition, Module, ancestry, imports_of
from .reach import call_key
from .source import span_at

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda]

_CATCH_ALL = {"Exception", "BaseException"}
_SILENCES = "silences"  # stands for a handler that catches all, and puts nothing in its place
_FOR_NAMES = {"AttributeError", "ImportError", "ModuleNotFoundError"}
_FLAG_OFF = re.compile(r"FLAGS_enable_pir_api['\"]\s*(\]\s*=|,)\s*['\"](0|[Ff]alse)['\"]")


def _caught(handler_type: ast.expr | None) -> set[str]:
    nodes = ast.walk(handler_type) if handler_type else ()
    return {getattr(node, "id", None) or getattr(node, "attr", "") for node in nodes} or _CATCH_ALL


def _leaves(body: Sequence[ast.stmt]) -> bool:
    return bool(body) and isinstance(body[-1], (ast.Return, ast.Raise, ast.Continue, ast.Break))


def turns_pir_off(module: Module) -> bool:
    flag_off = _FLAG_OFF.search(module.source)
    before = module.source[: flag_off.start()] if flag_off else ""
    return bool(flag_off) and not re.search(r"(?m)^(import|from) paddle\b", before)


class Walker:
    def __init__(self, changes: Changes, module: Module) -> None:
        self.findings: list[Finding] = []
        self.calls: list[str] = []  # the keys of those into Paddle that can be replayed
        self.patches: list[OvertakenPatch] = []
        self._module = module
        self._changes = changes
        self._types = Inference(changes, module)
        self._guards = Guards(changes.new, self._types, module.source)
        self._checks = Checks(changes, self._types, module)
        self._needs = changes.old.query("paddle_needs") or [] if changes.old else []
        self._is_legacy = turns_pir_off(module)
        self._catching: set[str] = set()
        self._swallowed = 0  # findings that a handler would catch
        self._base: Known | None = None  # the Paddle class of the class being walked
        self._later: list[tuple[Function, Scope, Known | None, bool]] = []

    def run(self) -> None:
        self._block(self._module.tree.body)
        # A function runs after the names around it have been bound.
        for function, scope, base, is_legacy in self._later:
            self._types.scope, self._base, self._is_legacy = scope, base, is_legacy
            self._checks.function = slice(function.lineno - 1, function.end_lineno)
            self._function_body(function)

    def is_caught(self, exceptions: set[str]) -> bool:
        return bool(self._catching & (exceptions | _CATCH_ALL))

    def _report(self, node: ast.expr | ast.stmt, cause: Cause | None, raises: set[str]) -> bool:
        if cause is None or (self._is_legacy and needs_pir(cause)):
            return False
        # An import or a flag may well be optional. Any other work that is left undone is a break.
        is_optional = isinstance(node, (ast.Import, ast.ImportFrom, ast.Constant))
        if raises and self.is_caught(raises | {_SILENCES} if is_optional else raises):
            self._swallowed += 1
        else:
            last = node.end_lineno or node.lineno
            span = span_at(
                self._module.path, (node.lineno, last, node.col_offset, node.end_col_offset)
            )
            self.findings.append(Finding(cause, span, "source"))
        return True

    def _block(self, body: Sequence[ast.stmt]) -> None:
        for statement in body:
            if not isinstance(statement, ast.If):
                self.visit(statement)
            elif self._branches(statement):
                return

    def _branches(self, node: ast.If) -> bool:
        """Returns whether the rest of the block is for another Paddle, or may be."""
        self.visit(node.test)
        truth = self._guards.truth(node.test)
        self._note_patch(node)
        if truth.may_hold():
            self._block(node.body)
        if truth.negated().may_hold():
            self._block(node.orelse)
        returns = bool(node.body) and isinstance(node.body[-1], ast.Return)
        return (truth == Truth.TRUE and _leaves(node.body)) or (truth == Truth.UNCLEAR and returns)

    def _note_patch(self, node: ast.If) -> None:
        """As in `if not hasattr(paddle, "x"): paddle.x = ...`, where only the old one lacks it."""
        asks = getattr(node.test, "operand", node.test)
        if not isinstance(asks, ast.Call) or getattr(asks.func, "id", "") != "hasattr":
            return
        owner, old = self._types.infer(asks.args[0]) if asks.args else None, self._changes.old
        if old and owner and owner.form == "name" and owner.name.partition(".")[0] == "paddle":
            attribute = getattr(asks.args[-1], "value", "")
            name = f"{owner.name}.{attribute}"
            lacking = ast.unparse(ast.Module(node.orelse if asks is node.test else node.body, []))
            sets = rf"\.{re.escape(str(attribute))} = |\bsetattr\("
            if re.search(sets, lacking) and self._changes.new.has(name) and not old.has(name):
                self.patches.append(OvertakenPatch(name))

    def visit(self, node: ast.AST) -> None:
        _visitor_for(type(node).__name__)(self, node)

    def generic_visit(self, node: ast.AST) -> None:
        for field in node._fields:
            value = getattr(node, field, None)
            if isinstance(value, list) and value and isinstance(value[0], ast.stmt):
                self._block(value)
                continue
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST) and child._fields:
                    self.visit(child)

    def visit_IfExp(self, node: ast.IfExp) -> None:
        self._branches(ast.If(node.test, [ast.Expr(node.body)], [ast.Expr(node.orelse)]))

    def visit_BoolOp(self, node: ast.BoolOp) -> None:
        for value in node.values:
            self.visit(value)
            truth = self._guards.truth(value)
            if not (truth if isinstance(node.op, ast.And) else truth.negated()).may_hold():
                return

    @contextmanager
    def _catch(self, exceptions: set[str]) -> Iterator[None]:
        before, self._catching = self._catching, self._catching | exceptions
        yield
        self._catching = before

    def _has_fallback(self, handler: ast.ExceptHandler) -> bool:
        for node in ast.walk(ast.Module(handler.body, [])):
            is_result = isinstance(node, (ast.Assign, ast.Return)) and node.value
            if is_result and not isinstance(getattr(node, "value", None), ast.Constant):
                return True
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                return True
            if isinstance(node, ast.Call) and self._types.infer(node.func):
                return True
        return False

    def _handled_by(self, handler: ast.ExceptHandler) -> set[str]:
        caught = _caught(handler.type)
        if caught & _CATCH_ALL and not self._has_fallback(handler):
            return caught - _CATCH_ALL | {_SILENCES}
        return caught

    def visit_Try(self, node: ast.Try) -> None:
        handlers = [one for one in node.handlers if not isinstance(one.body[-1], ast.Raise)]
        swallowed = self._swallowed
        with self._catch({name for handler in handlers for name in self._handled_by(handler)}):
            self._block(node.body)
        fails = self._swallowed > swallowed
        for handler in node.handlers:
            # A fallback is reached only if what it stands in for is gone.
            if fails or not _caught(handler.type) & (_FOR_NAMES | _CATCH_ALL | {"TypeError"}):
                self._block(handler.body)
        self._block([] if fails else node.orelse)
        self._block(node.finalbody)

    def visit_With(self, node: ast.With) -> None:
        caught: set[str] = set()
        was_legacy = self._is_legacy
        for item in node.items:
            self.visit(item.context_expr)
            if item.optional_vars:
                self._bind(item.optional_vars, None)
            words = _caught(item.context_expr)
            caught |= words if words & {"suppress", "raises", "assertRaises"} else set()
            self._is_legacy |= "OldIrGuard" in words
        with self._catch(caught):
            self._block(node.body)
        self._is_legacy = was_legacy

    def _import(self, node: ast.stmt, name: str) -> Known | None:
        package = name.partition(".")[0]
        if package not in LIBRARIES and package not in self._needs:
            return None
        cause = self._changes.missing_name(name if package in LIBRARIES else package)
        # A name that is gone is reported once, where it is imported.
        if self._report(node, cause, _FOR_NAMES) or package not in LIBRARIES:
            return None
        self._swallowed += bool(self._catching) and "missing" in self._changes.new.describe(name)
        return Known(name)

    def _import_own(self, node: ast.Import | ast.ImportFrom) -> None:
        """What another file of the project has taken from Paddle."""
        for name, wanted in imports_of(node):
            if name != "*" and (wanted.level or wanted.dotted.partition(".")[0] not in LIBRARIES):
                self._types.scope[name] = self._types.known_as(self._module.imported(wanted))

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            known = self._import(node, alias.name)
            package = alias.name.partition(".")[0]
            whole = Known(package) if package in LIBRARIES else None
            self._types.scope[alias.asname or package] = known if alias.asname else whole
        self._import_own(node)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        module = "." * node.level + (node.module or "")
        for alias in node.names:
            if alias.name != "*":
                known = self._import(node, f"{module}.{alias.name}")
                self._types.scope[alias.asname or alias.name] = known
            elif self._import(node, module):
                self._types.starred.append(module)
        self._import_own(node)

    def _bind(self, target: ast.expr, known: Known | None) -> None:
        key = key_of(target)
        if key and key.startswith("self."):  # shared by the methods of the class
            holder = self._types.scope.holder_of("super()")
            (self._types.scope if holder is None else holder)[key] = known
        elif key:
            self._types.scope[key] = known
        elif isinstance(target, (ast.Tuple, ast.List)):
            for inner in target.elts:
                self._bind(inner, None)
        else:
            self.visit(target)

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, (ast.Tuple, ast.List)):
            items = self._types.items_of(value)
            for index, inner in enumerate(target.elts):
                self._bind(inner, items.get(index))
            return
        if isinstance(target, ast.Name):
            self._guards.note_assignment(target.id, value)
        elif isinstance(target, ast.Attribute) and key_of(target) and self._base:
            cause = self._checks.assignment(self._base, target.attr, value)
            self._report(target, cause, set())
        elif isinstance(target, ast.Subscript) and ast.unparse(target.value) == "os.environ":
            is_late = self._types.scope.find("paddle") == Known("paddle")
            whole = ast.Assign([target], value, lineno=target.lineno)
            cause = self._checks.use(Known("os.environ"), "assign", whole) if is_late else None
            self._report(target, cause, set())
        self._bind(target, self._types.infer(value))

    def visit_Assign(self, node: ast.Assign) -> None:
        self.visit(node.value)
        for target in node.targets:
            self._assign(target, node.value)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.visit_Assign(ast.Assign([node.target], node.value))
        annotated = self._types.instance_of(self._types.infer(node.annotation))
        if annotated:
            self._bind(node.target, annotated)

    def _iterate(self, target: ast.expr, iterable: ast.expr) -> None:
        self.visit(iterable)
        self._bind(target, element_of(self._types.infer(iterable)))
        if isinstance(iterable, ast.Call) and isinstance(target, ast.Tuple) and iterable.args:
            if getattr(iterable.func, "id", None) == "enumerate":
                self._bind(target.elts[-1], element_of(self._types.infer(iterable.args[0])))

    def visit_For(self, node: ast.For) -> None:
        self._iterate(node.target, node.iter)
        self._block(node.body + node.orelse)

    def _comprehension(
        self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
    ) -> None:
        outer, self._types.scope = self._types.scope, Scope(self._types.scope)
        tests = []
        for generator in node.generators:
            self._iterate(generator.target, generator.iter)
            tests += generator.ifs
        results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        self.visit_BoolOp(ast.BoolOp(ast.And(), [*tests, ast.Tuple(results, ast.Load())]))
        self._types.scope = outer

    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = _comprehension

    def _function(self, node: Function) -> None:
        decorators = getattr(node, "decorator_list", [])
        for expression in [*decorators, *node.args.defaults, *filter(None, node.args.kw_defaults)]:
            self.visit(expression)
        for decorator in decorators:  # as unittest.skipIf(paddle.__version__ >= "3", ...)
            if isinstance(decorator, ast.Call) and decorator.args:
                truth = self._guards.truth(decorator.args[0])
                name = getattr(decorator.func, "attr", "").lower()
                if not {"skipif": truth.negated(), "skipunless": truth}.get(
                    name, Truth.TRUE
                ).may_hold():
                    return
        self._types.scope[getattr(node, "name", "")] = None
        self._later.append((node, Scope(self._types.scope), self._base, self._is_legacy))

    visit_FunctionDef = visit_AsyncFunctionDef = visit_Lambda = _function

    def _function_body(self, node: Function) -> None:
        for parameter in ast.walk(node.args):
            if isinstance(parameter, ast.arg):
                annotated = self._types.instance_of(self._types.infer(parameter.annotation))
                self._types.scope[parameter.arg] = annotated
        self._block(node.body if isinstance(node.body, list) else [ast.Expr(node.body)])

    def _inherited(self, base: ast.expr) -> Known | None:
        """The Paddle class behind a class of the project."""
        kind = self._module.resolve(base)
        for one in ancestry(kind) if isinstance(kind, Definition) else ():
            if isinstance(one, str):
                return self._types.instance_of(Known(one))
        return self._types.scope.find(f"class {getattr(base, 'id', '')}")

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        for expression in node.bases + node.decorator_list:
            self.visit(expression)
        outer = self._types.scope, self._base
        paddles = [self._types.instance_of(self._types.infer(base)) for base in node.bases]
        self._base = next(filter(None, [*paddles, *map(self._inherited, node.bases)]), None)
        outer[0][f"class {node.name}"], outer[0][node.name] = self._base, None
        self._types.scope = Scope(outer[0])
        self._types.scope["super()"] = next(filter(None, paddles), None)
        for method in node.body:
            if isinstance(method, ast.FunctionDef) and self._base:
                cause = self._changes.clash(self._base.name, method.name, "method")
                self._report(method, cause, set())
        self._block(node.body)
        self._types.scope, self._base = outer

    def visit_Attribute(self, node: ast.Attribute) -> None:
        owner = self._types.infer(node.value)
        if owner and owner.form in ("name", "object"):
            name = f"{owner.name}.{node.attr}"
            if self._report(node, self._changes.missing_name(name), {"AttributeError"}):
                return
            if owner.form == "name":
                return
        self._types.infer(node)
        self.visit(node.value)

    def visit_Name(self, node: ast.Name) -> None:
        is_starred = self._types.starred and not self._types.scope.holder_of(node.id)
        known = self._types.infer(node) if is_starred else None
        if known:
            self._report(node, self._changes.missing_name(known.name), {"NameError"})

    def visit_Constant(self, node: ast.Constant) -> None:
        self._report(node, self._checks.text(node), set())

    def visit_Expr(self, node: ast.Expr) -> None:
        if not isinstance(node.value, ast.Constant):  # a docstring
            self.visit(node.value)

    def visit_Compare(self, node: ast.Compare) -> None:
        for side in [node.left, *node.comparators]:
            for operand in getattr(side, "elts", [side]):
                cause = self._checks.use(self._types.infer(operand), "compare", node)
                self._report(node, cause, set())
        self.generic_visit(node)

    def _callee(self, node: ast.Call) -> Known | None:
        function = node.func
        if isinstance(function, ast.Attribute) and function.attr == "__init__":
            is_super = getattr(getattr(function.value, "func", None), "id", None) == "super"
            base = self._types.scope.find("super()")
            return Known(base.name) if is_super and base else None
        return self._types.infer(function)

    def visit_Call(self, node: ast.Call) -> None:
        callee = self._callee(node)
        asks_type = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
        if asks_type in ("isinstance", "assertIsInstance") and len(node.args) > 1:
            for kind in getattr(node.args[1], "elts", [node.args[1]]):
                cause = self._checks.use(self._types.infer(kind), "isinstance", node)
                self._report(node, cause, set())
        if callee and callee.form != "object":
            self._check_call(callee, node)
        self.generic_visit(node)

    def _check_call(self, callee: Known, node: ast.Call) -> None:
        if callee.form == "name" and callee.name.startswith("paddle.") and self._changes.old:
            if self._changes.old.describe(callee.name).get("is_recorded"):
                end = node.end_lineno or node.lineno
                self.calls.append(call_key((node.lineno, end, 0, node.end_col_offset)))
        listed = self._checks.use(callee, "call", node)
        self._report(node, listed or self._checks.signature(callee, node), {"TypeError"})
        if callee.name.endswith((".set_flags", ".get_flags")) and node.args:
            given = node.args[0]
            for flag in getattr(given, "keys", None) or getattr(given, "elts", [given]):
                self._report(flag, self._checks.flag(flag), {"ValueError"})


@functools.cache
def _visitor_for(kind: str) -> Callable[[Walker, ast.AST], None]:
    return getattr(Walker, f"visit_{kind}", Walker.generic_visit)
