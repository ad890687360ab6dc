import ast
from collections.abc import Iterator

from ...change import PIR, Change, Edit, Error, Spot


def edit(spot: Spot) -> Iterator[Edit]:
    """Only for a check, which the graph can do without."""
    for test in spot.nodes(ast.Compare):
        parent = spot.syntax.parent(test)
        if isinstance(parent, ast.Assert):
            yield spot.replace(test, "not {paddle.in_dynamic_mode}() or {it}")
        elif isinstance(parent, ast.If) and isinstance(parent.body[-1], ast.Raise):
            yield spot.replace(test, "{paddle.in_dynamic_mode}() and {it}")


CHANGE = Change(
    PIR,
    summary="{under_pir}, a size that the input_spec leaves open is a tensor in a function that "
    "to_static converts, so whole shapes cannot be compared there.",
    cure="Make the check only where paddle.in_dynamic_mode() holds, or compare only the sizes "
    "that are fixed.",
    error=Error(
        r"(?s)In transformed code.*bool\(Tensor\) is not supported in static graph mode",
        inside=":_bool_$",
        statement=r"\.shape(\[\S*:\S*\])?\)? [=!]=|[=!]= \S*\.shape\b(?!\[-?\w+\])",
    ),
    events=["open shapes compared"],
    edit=edit,
)
