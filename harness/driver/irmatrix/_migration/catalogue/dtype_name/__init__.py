import ast
import re
from collections.abc import Iterator

from ...change import PIR, Change, Edit, Spot, Undo, joined


def edit(spot: Spot) -> Iterator[Edit]:
    for node in spot.attributes("name"):
        test = spot.syntax.parent(node)
        if isinstance(test, ast.Compare) and isinstance(test.ops[0], (ast.Eq, ast.NotEq)):
            name = str(getattr(test.comparators[0], "value", ""))
            if re.fullmatch(r"(FP|BF)\d+", name):
                dtype = name.replace("FP", "float").replace("BF", "bfloat")
                yield joined(
                    spot.replace(node, "{dtype}", dtype=node.value),
                    spot.replace(test.comparators[0], f"{{paddle.{dtype}}}"),
                )


CHANGE = Change(
    PIR,
    summary="{under_pir}, the names of dtypes are FLOAT32 and so on, not FP32.",
    cure="Compare the dtype itself with paddle.float32 and its like.",
    undo=Undo(
        ["paddle.base.core.DataType.name"],
        lambda new, dtype: new(dtype).replace("BFLOAT", "BF").replace("FLOAT", "FP"),
    ),
    edit=edit,
)
