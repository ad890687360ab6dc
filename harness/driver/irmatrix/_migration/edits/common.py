"""What several entries of the catalogue share."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Callable

from .splices import Edit, Splice
from .spot import Spot


def sets_a_constant(statement: ast.stmt) -> bool:
    """As in `options.num_threads = 2`, which can be left out without a side effect."""
    is_assignment = isinstance(statement, ast.Assign) and len(statement.targets) == 1
    has_call = any(isinstance(node, ast.Call) for node in ast.walk(statement))
    return is_assignment and isinstance(statement.targets[0], ast.Attribute) and not has_call  # type: ignore[attr-defined]


def item_first(spot: Spot) -> Iterator[Edit]:
    for call in (*spot.calls("int"), *spot.calls("float")):
        if len(call.args) == 1:
            yield spot.replace(call.args[0], "{it}.item()")


def without_onednn(spot: Spot) -> Iterator[Edit]:
    """oneDNN is off by default in Paddle 2."""
    for call in spot.calls("create_predictor", spot.around(ast.Call)):
        config = call.args[0] if call.args else None
        if isinstance(config, (ast.Name, ast.Attribute)):
            yield spot.insert_before(call, "{config}.disable_mkldnn()", config=config)


def renaming(old: str, new: Sequence[str]) -> Callable[[Spot], Iterator[Edit]]:
    """`old` is a glob. Of several new names, each takes the old one that begins like it."""

    def successor(dotted: str | None) -> str | None:
        if not dotted or not fnmatchcase(dotted, old):
            return None
        return next((name for name in new if dotted.startswith(name)), new[0])

    def edit(spot: Spot) -> Iterator[Edit]:
        for node in spot.nodes(ast.Attribute):
            name = successor(spot.syntax.resolve(node))
            if name:
                yield spot.replace(node, f"{{{name}}}")
        for statement in spot.nodes(ast.ImportFrom):
            name = successor(f"{statement.module}.{statement.names[0].name}")
            if name and len(statement.names) == 1:
                local = statement.names[0].asname or statement.names[0].name
                line = "from {} import {} as {}".format(*name.rsplit(".", 1), local)
                yield [Splice(spot.syntax.start(statement), spot.syntax.end(statement), line)]

    return edit
