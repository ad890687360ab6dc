import ast
from collections.abc import Iterator

from ...change import Change, Edit, Since, Spot, sets_a_constant


def edit(spot: Spot) -> Iterator[Edit]:
    """Only if nothing reads it."""
    for call in spot.calls("ExecutionStrategy", spot.around(ast.Call)[:1] + spot.nodes(ast.Call)):
        made = spot.syntax.parent(call)
        if not isinstance(made, ast.Assign) or not isinstance(made.targets[0], ast.Name):
            continue
        scope = spot.syntax.scope_of(made)
        uses = [one for one in ast.walk(scope) if getattr(one, "id", None) == made.targets[0].id]
        statements = list(dict.fromkeys(map(spot.syntax.statement_of, uses)))
        if all(one is made or sets_a_constant(one) for one in statements):
            yield spot.delete(*statements)


CHANGE = Change(
    Since("3.0"),
    cure="Delete it, and the lines that set its fields.",
    removed=["paddle.*.ExecutionStrategy"],
    edit=edit,
)
