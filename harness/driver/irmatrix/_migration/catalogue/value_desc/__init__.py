import ast
from collections.abc import Iterator

from ...change import PIR, Change, Edit, Spot


def edit(spot: Spot) -> Iterator[Edit]:
    for node in spot.attributes("desc"):
        method = spot.syntax.parent(node)
        call = spot.syntax.parent(method)
        if getattr(method, "attr", None) == "shape" and isinstance(call, ast.Call):
            yield spot.replace(call, "{value}.shape", value=node.value)


CHANGE = Change(
    PIR,
    cure="Use the value's own shape and dtype, or str(value).",
    removed=["Variable.desc", "Variable.lod_level", "Variable.to_string"],
    edit=edit,
)
