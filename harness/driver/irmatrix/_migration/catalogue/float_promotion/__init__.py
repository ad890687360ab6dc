from typing import Any

from ...change import Change, Differs, Since, Undo

OPERATORS = [f"paddle.Tensor.__{name}__" for name in ("truediv", "floordiv", "mod", "pow")]


def dtype_of(array: Any) -> str:
    return str(array.dtype).rpartition(".")[2]


def are_two_floats(x: Any, y: Any, *_: Any, **__: Any) -> bool:
    return "float" in dtype_of(x) and "float" in dtype_of(y) and dtype_of(x) != dtype_of(y)


CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, /, //, %, ** and poisson_nll_loss of two floating-point dtypes give the "
    "wider one. They used to give that of the first operand.",
    cure="Cast the second operand to the first one's dtype.",
    undo=Undo(
        [*OPERATORS, "paddle.nn.functional.poisson_nll_loss"],
        lambda new, x, y, *given, **named: new(x, y.astype(dtype_of(x)), *given, **named),
        when=are_two_floats,
    ),
    differs=Differs("it is float32 .* and float64", lambda given: given.has_dtype("float64")),
)
