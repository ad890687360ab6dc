"""The edits for the causes that are worked out by asking two Paddles."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from .. import causes
from .rewrite import Rewrite, splices_for
from .splices import Edit, Splice
from .spot import Spot


def keywords_for(cause: causes.MovedParameter) -> Rewrite:
    callee = cause.name.rpartition(".")[2]
    return Rewrite(keywords_from=cause.moved[0], callee=callee, parameters=cause.given)


def _moved_import(
    spot: Spot, statement: ast.Import | ast.ImportFrom, cause: causes.MovedName
) -> Edit:
    module = getattr(statement, "module", None)
    aliases, modules = [], set()
    for alias in statement.names:
        old = f"{module}.{alias.name}" if module else alias.name
        if not f"{old}.".startswith(f"{cause.old}.") or not (module or alias.asname):
            return None
        home, _, name = (cause.new + old[len(cause.old) :]).rpartition(".")
        local = alias.asname or alias.name
        aliases.append(name if name == local else f"{name} as {local}")
        modules.add(home)
    new = f"from {modules.pop()} import {', '.join(aliases)}"
    if not cause.was_there:
        return spot.nest(statement, f"try:\n\t{new}\nexcept ImportError:")
    is_plain = "#" not in spot.syntax.text(statement)
    return (
        [Splice(spot.syntax.start(statement), spot.syntax.end(statement), new)]
        if is_plain
        else None
    )


def moved_name(spot: Spot, cause: causes.MovedName) -> Iterator[Edit]:
    for statement in spot.nodes(ast.stmt):
        if isinstance(statement, (ast.Import, ast.ImportFrom)):
            yield _moved_import(spot, statement, cause)
    new = f"{{{cause.new}}}"
    for node in spot.nodes(ast.Attribute) if cause.is_loaded else ():
        for outer in (node, *spot.syntax.ancestors(node)):
            if isinstance(outer, ast.Attribute) and spot.syntax.resolve(outer) == cause.old:
                yield spot.replace(
                    outer, new if cause.was_there else f"{new} if {spot.is_new} else {{it}}"
                )


def _removed_flag(spot: Spot, cause: causes.RemovedFlag) -> Iterator[Edit]:
    for node in spot.nodes(ast.Constant):
        flags, statement = spot.syntax.parent(node), spot.syntax.statement_of(node)
        if node.value == cause.old and cause.new and isinstance(flags, ast.Dict):
            yield spot.replace(node, f'("{cause.new}" if {spot.is_new} else {{it}})')
        elif node.value == cause.old and len(getattr(flags, "keys", ())) == 1:
            if isinstance(statement, ast.Expr) and spot.syntax.parent(flags) is statement.value:
                yield spot.nest(node, f"if {spot.is_old}:")


def edits_for(spot: Spot, cause: object) -> Iterator[tuple[Edit, bool]]:
    """Each with whether it is safe by construction."""
    if isinstance(cause, causes.MovedName):
        yield from ((edit, True) for edit in moved_name(spot, cause))
    elif isinstance(cause, causes.RemovedFlag):
        yield from ((edit, True) for edit in _removed_flag(spot, cause))
    elif isinstance(cause, causes.MovedParameter):
        for call in spot.nodes(ast.Call):
            yield splices_for(spot.syntax, call, keywords_for(cause)), True
    elif (
        isinstance(cause, causes.PirAttribute) and cause.is_on_neighbour and cause.kind == "Program"
    ):
        for node in spot.attributes(cause.attribute):
            yield spot.replace(node.value, "{it}.global_block()"), False
