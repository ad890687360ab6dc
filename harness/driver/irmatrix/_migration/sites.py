"""Finds the line that must change, where that is not the one that raised."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import suppress

from .causes import BranchForms
from .modules import Unreadable, load
from .source import Span, span_at


def _span(path: str, node: ast.expr | ast.stmt) -> Span:
    last = node.end_lineno or node.lineno
    return span_at(path, (node.lineno, last, node.col_offset, node.end_col_offset))


def _around(site: Span, *kinds: type[ast.stmt]) -> list[ast.stmt]:
    """The statements that hold the site, the innermost last."""
    with suppress(Unreadable):
        nodes = (one for one in ast.walk(load(site.file).tree) if isinstance(one, kinds))
        return [one for one in nodes if one.lineno <= site.line <= (one.end_lineno or 0)]
    return []


def source_of(site: Span, made: list[Span]) -> Span:
    """The last of these before the site in its function, or else the only one there is."""
    first = max((one.lineno for one in _around(site, ast.FunctionDef)), default=1)
    near = [one for one in made if one.file == site.file and first <= one.line <= site.end_line]
    if near:
        last = max(near, key=lambda one: one.line)
        return site if last.end_line >= site.line else last
    return made[0] if len(made) == 1 else site


def assignment_in_branch(forms: BranchForms, site: Span) -> Span | None:
    """Of two, the one that does not give floats, since a cast to floats loses nothing."""
    found = []
    for choice in _around(site, ast.If)[-1:]:
        assert isinstance(choice, ast.If)
        for block, form in ((choice.body, forms.if_true), (choice.orelse, forms.if_false)):
            statements = [
                statement
                for statement in ast.walk(ast.Module(block, []))
                if isinstance(statement, (ast.Assign, ast.AugAssign))
                for target in getattr(statement, "targets", None) or [statement.target]  # type: ignore[union-attr]
                if forms.variable in map(ast.unparse, getattr(target, "elts", [target]))
            ]
            if statements:
                found.append(("float" in form, max(statements, key=lambda one: one.lineno)))
    return _span(site.file, min(found, key=lambda one: one[0])[1]) if found else None


def names_under(guard: str, site: Span) -> Iterator[tuple[str, Span]]:
    """What was imported by name, and is used up to the site in a `with` of that guard."""
    for block in _around(site, ast.With):
        assert isinstance(block, ast.With)
        called = (getattr(item.context_expr, "func", None) for item in block.items)
        if guard not in (getattr(one, "attr", getattr(one, "id", "")) for one in called):
            continue
        for node in ast.walk(block):
            if isinstance(node, ast.Name) and node.lineno <= site.end_line:
                name = load(site.file).name(node.id)
                if isinstance(name, str):
                    yield name, _span(site.file, node)
