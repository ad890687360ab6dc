import ast
from collections.abc import Iterator

from ...change import PIR, Change, Edit, Error, Spot, Use


def edit(spot: Spot) -> Iterator[Edit]:
    """A function that has a branch for eager mode can take that one under PIR too."""
    scope = spot.syntax.scope_of(spot.nodes(ast.AST)[0])
    calls = spot.around(ast.Call)
    for call in (*spot.calls("in_dynamic_mode", calls), *spot.calls("in_dygraph_mode", calls)):
        if spot.syntax.scope_of(call) is scope and isinstance(spot.syntax.parent(call), ast.If):
            yield spot.replace(call, "{paddle.framework.in_dynamic_or_pir_mode}()")


CHANGE = Change(
    PIR,
    summary="LayerHelper.append_op builds only legacy ops, and {paddle} uses PIR by default.",
    cure="Call the op's function in paddle._C_ops, or the public function for it, where "
    "in_dynamic_or_pir_mode() holds.",
    error=Error(
        r"The type of '%?\w+' in operator \w+ should be one of \[str, bytes, Variable\].*Value\(",
        statement="append_op",
    ),
    use=Use(["paddle.*.LayerHelper.append_op"]),
    edit=edit,
)
