import ast
from collections.abc import Iterator

from ...change import PIR, Change, Edit, Spot


def edit(spot: Spot) -> Iterator[Edit]:
    for node in spot.attributes("to_string"):
        call = spot.syntax.parent(node)
        if isinstance(call, ast.Call) and all(isinstance(one, ast.Constant) for one in call.args):
            yield spot.replace(call, "str({graph})", graph=node.value)


CHANGE = Change(
    PIR,
    cure="Call str() on it.",
    removed=["Program.to_string", "Block.to_string", "Operator.to_string"],
    edit=edit,
)
