"""An edit of one call or operator, as data. It fits both the project's text and a replay's."""

from __future__ import annotations

import ast
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from . import templates
from .splices import Edit, Splice, joined
from .syntax import Syntax

SIDES = ("left", "right")  # the parameters of an operator


class Rewrite(NamedTuple):
    """In a template, `{x}` is an argument, `{x.dtype}` its dtype, and `{dtype}` the result's."""

    changes: Mapping[str, str] = {}  # a template for "it", the whole call, or for each argument
    where: Mapping[str, object] = {}  # arguments that must be these literals; None if not passed
    keywords_from: str | None = None  # this argument and all after it get their names
    callee: str = ""  # the last part of its name; in the catalogue, "" for each of the entry's
    # These are filled in for each call.
    parameters: Sequence[str] = ()  # in order, with a method's tensor
    dtypes: Mapping[str, str] = {}

    def to_json(self) -> str:
        return json.dumps(self)

    @staticmethod
    def from_json(text: str) -> Rewrite:
        return Rewrite(*json.loads(text))


def operands_of(syntax: Syntax, node: Any, rewrite: Rewrite) -> dict[str, ast.expr] | None:
    """By their parameters. None if the source does not show which is which."""
    if tuple(rewrite.parameters) == SIDES:
        if isinstance(node, ast.BinOp):
            return {"left": node.left, "right": node.right}
        if isinstance(node, ast.Compare) and len(node.ops) == 1:
            return {"left": node.left, "right": node.comparators[0]}
        return (
            {"left": node.target, "right": node.value} if isinstance(node, ast.AugAssign) else None
        )
    if not isinstance(node, ast.Call):
        return None
    dotted, given = syntax.resolve(node.func), list(node.args)
    last = (dotted or getattr(node.func, "attr", "")).rpartition(".")[2]
    if last == "__init__":
        given = given[bool(dotted) :]
    elif last != rewrite.callee:
        return None
    elif not (dotted or "").startswith("paddle.") and not last[:1].isupper():
        if not isinstance(node.func, ast.Attribute):
            return None
        given.insert(0, node.func.value)
    names = [keyword.arg for keyword in node.keywords]
    is_spread = None in names or any(isinstance(one, ast.Starred) for one in given)
    if is_spread or len(given) > len(rewrite.parameters):
        return None
    return {**dict(zip(rewrite.parameters, given)), **{str(k.arg): k.value for k in node.keywords}}


def with_literal_dtypes(syntax: Syntax, node: Any, rewrite: Rewrite) -> Rewrite:
    """The source can ask only a name for its dtype. In a replay, every operand is a name."""
    changes = dict(rewrite.changes)
    for name, operand in (operands_of(syntax, node, rewrite) or {}).items():
        dtype = rewrite.dtypes.get(f"{name}.dtype")
        if dtype and not isinstance(operand, ast.Name):
            placeholder = f"{{{name}.dtype}}"
            changes = {key: one.replace(placeholder, f'"{dtype}"') for key, one in changes.items()}
    return rewrite._replace(changes=changes)


def _literal(node: ast.expr | None) -> object:
    with suppress(ValueError, TypeError):
        return node and ast.literal_eval(node)
    return ...


def _add_keyword(syntax: Syntax, call: ast.Call, name: str, template: str, known: Any) -> Edit:
    text, imports = templates.fill(syntax, call, template, known)
    given = [*call.args, *(keyword.value for keyword in call.keywords)]
    if any(isinstance(one, ast.GeneratorExp) or not syntax.is_where_it_says(one) for one in given):
        return None
    line, column = syntax.end(call)
    closing = (line, column - 1)
    point = max(map(syntax.end, given), default=closing)
    if ")" in syntax.between(point, closing):  # the last argument is in parentheses
        point = closing
        given = [] if syntax.between(syntax.start(call), closing).rstrip().endswith(",") else given
    return joined(imports, [Splice(point, point, f"{', ' * bool(given)}{name}={text}", 10**8)])


def _name_arguments(
    syntax: Syntax, call: ast.Call, operands: dict[str, ast.expr], first: str
) -> Edit:
    names = [name for name, node in operands.items() if node in call.args]
    if first not in names:
        return None
    found, done = [], syntax.end(call.func)
    for name in names:
        start = syntax.start(operands[name])
        opening = syntax.between(done, start).partition(",")[2]
        if names.index(name) >= names.index(first):
            if "(" in opening and "\n" not in opening:  # it stands in parentheses of its own
                start = (start[0], start[1] - len(opening) + opening.index("("))
            found.append(Splice(start, start, f"{name}=", -(10**9)))
        done = syntax.end(operands[name])
    return found


def splices_for(syntax: Syntax, node: Any, rewrite: Rewrite) -> Edit:
    known: dict[str, Any] = {name: f'"{dtype}"' for name, dtype in rewrite.dtypes.items()}
    whole = rewrite.changes.get("it", "")
    if "{it}" in whole and ".dtype}" not in whole and not rewrite.where:
        return templates.replace(syntax, node, whole, known) if isinstance(node, ast.expr) else None
    operands = operands_of(syntax, node, rewrite)
    if operands is None:
        return None
    if any(_literal(operands.get(name)) != value for name, value in rewrite.where.items()):
        return None
    if rewrite.keywords_from:
        return _name_arguments(syntax, node, operands, rewrite.keywords_from)
    for name, operand in operands.items():
        if isinstance(operand, ast.Name):
            known[f"{name}.dtype"] = f"{operand.id}.dtype"
    if whole:
        is_used = all(f"{{{name}}}" in whole or name in rewrite.where for name in operands)
        if not isinstance(node, ast.expr) or not (is_used or "{it}" in whole):
            return None
        return templates.replace(syntax, node, whole, {**known, **operands})
    edits = []
    for name, template in rewrite.changes.items():
        if name not in operands:
            simple = {key: one for key, one in operands.items() if templates.is_simple(one)}
            is_new = isinstance(node, ast.Call) and "{it}" not in template
            edits.append(
                _add_keyword(syntax, node, name, template, {**known, **simple}) if is_new else None
            )
        elif "{it}" in template or isinstance(operands[name], ast.Constant):
            edits.append(templates.replace(syntax, operands[name], template, known))
        else:
            return None
    return joined(*edits)
