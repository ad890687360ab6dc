"""Writes an expression anew from a template, and keeps as much of its text as it can.

In a template, `{it}` is the expression, `{x}` one of the operands, and `{paddle.sign}` the shortest
name that the file has for that.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping
from typing import NamedTuple, Union

from .splices import Edit, Splice
from .syntax import Point, Syntax

_PLACEHOLDER = re.compile(r"\{([\w.]+)\}")
_PACKAGES = ("paddle", "numpy")
_PRIMARY = (ast.Name, ast.Call, ast.Attribute, ast.Subscript, ast.List, ast.Dict, ast.JoinedStr)
_NEVER_BARE = (ast.NamedExpr, ast.Yield, ast.YieldFrom, ast.Lambda)
# Within these, any expression can stand without parentheses.
_LOOSE = (
    *(ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Return, ast.Expr, ast.keyword),
    *(ast.List, ast.Tuple, ast.Set, ast.Dict),
)

Operands = Mapping[str, Union[ast.expr, str]]


class Verbatim(str):
    """An operand that is source text already, and keeps its quotes."""


class _Kept(NamedTuple):
    """A part of the old text that stays where it is."""

    start: Point
    end: Point


def is_simple(node: ast.expr) -> bool:
    """Whether it may be evaluated twice. An attribute may not, since it can be a property."""
    return isinstance(node, (ast.Name, ast.Constant))


def _is_primary(node: ast.expr, text: str) -> bool:
    is_text = isinstance(node, ast.Constant) and not isinstance(node.value, (int, float, complex))
    is_enclosed = isinstance(node, (ast.Tuple, ast.GeneratorExp)) and text.startswith("(")
    return isinstance(node, (*_PRIMARY, ast.ListComp)) or is_text or is_enclosed


def _import_place(syntax: Syntax, package: str) -> Point:
    """Where the package is first loaded, since variables may have to be set before that."""
    top = [one for one in syntax.imports if syntax.parent(one.statement) is syntax.module]
    own = [one.statement for one in top if one.dotted.partition(".")[0] == package]
    others = [one.statement for one in top if not one.dotted.startswith("__future__")]
    if own or others:
        return min(one.lineno for one in own or others), 0
    body = syntax.module.body[ast.get_docstring(syntax.module) is not None :]
    first = next(one for one in body if not isinstance(one, ast.ImportFrom))
    return min(one.lineno for one in (first, *getattr(first, "decorator_list", ()))), 0


def name_for(syntax: Syntax, node: ast.AST, dotted: str) -> tuple[str, list[Splice]] | None:
    """The file's shortest name for something, and any import that it takes."""
    names = [
        one.local + dotted[len(one.dotted) :]
        for one in syntax.imports_for(node)
        if f"{dotted}.".startswith(f"{one.dotted}.")
    ]
    if names:
        return min(names, key=len), []
    package = dotted.partition(".")[0]
    elsewhere = [one for one in syntax.imports if one.local == package]
    if not syntax.is_free(package, node) and not elsewhere:
        return None
    place = _import_place(syntax, package)
    return dotted, [Splice(place, place, f"import {package}\n", -1)]


class _Rendering:
    def __init__(self, syntax: Syntax, node: ast.expr, operands: Operands) -> None:
        self._syntax, self._node, self._operands = syntax, node, {"it": node, **operands}
        self.parts: list[str | _Kept] = []
        self.imports: list[Splice] = []
        self.start, self.end = syntax.start(node), syntax.end(node)
        self._used: set[str] = set()
        self._done = (0, 0)

    def _add_operand(self, name: str, operand: ast.expr, is_bare: bool) -> bool:
        syntax = self._syntax
        start, end = syntax.start(operand), syntax.end(operand)
        needs_parentheses = not _is_primary(operand, syntax.text(operand)) and (
            not is_bare or isinstance(operand, (*_NEVER_BARE, ast.Tuple))
        )
        own = syntax.with_parentheses(operand) if needs_parentheses else None
        if own:
            (start, end), needs_parentheses = own, False
            self.start, self.end = min(self.start, start), max(self.end, end)
        is_inside = self.start <= start and end <= self.end
        if name not in self._used and is_inside and self._done <= start:
            part: str | _Kept = _Kept(start, end)
            self._done = end
        elif is_simple(operand):
            part = syntax.between(start, end)
        else:
            return False
        self._used.add(name)
        self.parts += ["(", part, ")"] if needs_parentheses else [part]
        return True

    def _add_placeholder(self, name: str, is_bare: bool, quote: str | None) -> bool:
        operand = self._operands.get(name)
        if isinstance(operand, ast.expr):
            return self._add_operand(name, operand, is_bare)
        if isinstance(operand, Verbatim):
            self.parts.append(operand)
            return True
        if operand is not None:
            return self._add_text(operand, quote)
        is_module = name.partition(".")[0] in _PACKAGES
        found = name_for(self._syntax, self._node, name) if is_module else None
        if found:
            self.parts.append(found[0])
            self.imports += found[1]
        return bool(found)

    def _add_text(self, text: str, quote: str | None) -> bool:
        self.parts.append(text.replace('"', quote or ""))
        return bool(quote) or '"' not in text

    def fill(self, template: str) -> bool:
        pieces, quote = _PLACEHOLDER.split(template), self._syntax.quote_for(self._node)
        for index, piece in enumerate(pieces):
            if index % 2 == 0:
                is_added = self._add_text(piece, quote)
            else:
                before, after = pieces[index - 1].rstrip()[-1:], pieces[index + 1][:1]
                is_bare = before in ("(", ",", "[", "=") and after in (",", ")", "]")
                is_added = self._add_placeholder(
                    piece, is_bare or template == f"{{{piece}}}", quote
                )
            if not is_added:
                return False
        return True

    def text(self) -> str:
        between = self._syntax.between
        return "".join(part if isinstance(part, str) else between(*part) for part in self.parts)

    def needs_parentheses(self) -> bool:
        syntax, parent = self._syntax, self._syntax.parent(self._node)
        new = ast.parse(f"({self.text()})", mode="eval").body
        if new.lineno == 1 and new.col_offset > 1 and isinstance(new, ast.IfExp):
            return False  # the template has its own
        is_enclosed = self.start == syntax.start(self._node) and syntax.with_parentheses(self._node)
        is_argument = isinstance(parent, ast.Call) and self._node is not parent.func
        is_looser = isinstance(parent, (ast.Compare, ast.BoolOp)) and isinstance(new, ast.BinOp)
        is_element = self._node is getattr(parent, "elt", None)
        is_loose = (
            isinstance(parent, _LOOSE) or is_element or is_argument or is_looser or is_enclosed
        )
        return not is_loose and not _is_primary(new, self.text())

    def splices(self) -> Edit:
        """None if it would take a comment or a line break away."""
        extent = 1000 * (self.end[0] - self.start[0]) + self.end[1] - self.start[1]
        found, position, text = [], self.start, ""
        for part in (*self.parts, _Kept(self.end, self.end)):
            if isinstance(part, str):
                text += part
                continue
            old = self._syntax.between(position, part.start)
            if "\n" in old:
                return None
            if old != text:
                # What closes an inner edit comes first, and what opens an outer one.
                is_opening = position == self.start and part.start != self.end
                found.append(
                    Splice(position, part.start, text, 10**9 - extent if is_opening else extent)
                )
            position, text = part.end, ""
        return [*self.imports, *found]


def _is_printed_as_written(syntax: Syntax, node: ast.AST) -> bool:
    """As in f"{x.shape=}"."""
    fields = (one for one in syntax.ancestors(node) if isinstance(one, ast.FormattedValue))
    ends = (syntax.end(one.value) for one in fields)
    return any(syntax.lines[line - 1][column:].lstrip().startswith("=") for line, column in ends)


def replace(syntax: Syntax, node: ast.expr, template: str, operands: Operands) -> Edit:
    """None if an operand would be evaluated twice or out of order, or a name is not known."""
    if isinstance(getattr(node, "ctx", None), (ast.Store, ast.Del)):
        return None
    if not syntax.is_where_it_says(node) or _is_printed_as_written(syntax, node):
        return None
    rendering = _Rendering(syntax, node, operands)
    if not rendering.fill(template):
        return None
    if rendering.needs_parentheses():
        rendering.parts = ["(", *rendering.parts, ")"]
    return rendering.splices()


def fill(syntax: Syntax, node: ast.AST, template: str, operands: Operands) -> tuple[str, Edit]:
    """For new text that stands beside the node, with the imports that it takes."""
    imports: Edit = []

    def placeholder(match: re.Match[str]) -> str:
        nonlocal imports
        operand = operands.get(match[1])
        if operand is not None:
            return operand if isinstance(operand, str) else syntax.text(operand)
        found = (
            name_for(syntax, node, match[1]) if match[1].partition(".")[0] in _PACKAGES else None
        )
        imports = [*imports, *found[1]] if found and imports is not None else None
        return found[0] if found else ""

    text = _PLACEHOLDER.sub(placeholder, template)
    quote = syntax.quote_for(node)
    return text.replace('"', quote or '"'), imports if quote or '"' not in text else None
