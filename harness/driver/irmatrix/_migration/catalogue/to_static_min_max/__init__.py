import ast
from collections.abc import Iterator

from ...change import PIR, Change, Edit, Error, Spot, Verbatim


def are_plain(arguments: list[ast.expr]) -> bool:
    """Each is evaluated twice."""
    kinds = (ast.Name, ast.Constant, ast.Attribute, ast.Subscript, ast.BinOp)
    has_call = any(isinstance(node, ast.Call) for one in arguments for node in ast.walk(one))
    return len(arguments) == 2 and all(isinstance(one, kinds) for one in arguments) and not has_call


def edit(spot: Spot) -> Iterator[Edit]:
    for name, sign in (("min", "<"), ("max", ">")):
        for call in spot.calls(name):
            if isinstance(call.func, ast.Name) and not call.keywords and are_plain(call.args):
                one, other = (Verbatim(spot.syntax.text(given)) for given in call.args)
                template = "{one} if {one} SIGN {other} else {other}".replace("SIGN", sign)
                yield spot.replace(call, template, one=one, other=other)


CHANGE = Change(
    PIR,
    summary="{under_pir}, a size that the input_spec leaves open is a tensor in a function that "
    "to_static converts, and Python's min and max cannot compare it. It used to be -1.",
    cure="Write a conditional expression, as in a if a < b else b, which to_static converts.",
    error=Error(
        r"(?s)In transformed code.*bool\(Tensor\) is not supported in static graph mode",
        inside=":_bool_$",
        statement=r"(?<![\w.])(min|max)\(",
    ),
    events=["open size in min or max"],
    edit=edit,
)
