import ast
from collections.abc import Iterator

from ...change import Change, Edit, Error, Since, Spot

CASTS = [
    'astype("float32")',
    'astype("int64").reshape([])',  # as a counter is that starts as a Python number
    'astype("int64")',
    'astype("int32")',
]


def edit(spot: Spot) -> Iterator[Edit]:
    for statement in spot.nodes(ast.stmt):
        if isinstance(statement, (ast.Assign, ast.AugAssign)):
            yield from (spot.replace(statement.value, f"{{it}}.{cast}") for cast in CASTS)


CHANGE = Change(
    Since("3.0"),
    summary="Under to_static, {paddle} needs both branches of an if on a tensor to give a "
    "variable the same dtype and rank.",
    cure="Give it the form that it has the other way, with astype and reshape.",
    error=Error(
        r"dtype in output\[\d+\] of true_block&false_block must be equal|"
        "Does not support rank inconsistency"
    ),
    events=["branch dtypes"],
    edit=edit,
)
