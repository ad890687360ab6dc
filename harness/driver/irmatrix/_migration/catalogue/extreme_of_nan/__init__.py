import math
from typing import Any

from ...change import Call, Change, Rewrite, Since, Undo, may_hold_nan, paddle, with_methods


def old(new: Any, x: Any, *given: Any, **named: Any) -> Any:
    never_chosen = -math.inf if "max" in new.__name__ else math.inf
    return new(paddle().nan_to_num(x, never_chosen, math.inf, -math.inf), *given, **named)


def without_nan(callee: str) -> Rewrite:
    never_chosen = '-float("inf")' if "max" in callee else 'float("inf")'
    template = "{paddle.where}({it}.isnan(), {paddle.full_like}({it}, NEVER), {it})"
    return Rewrite({"x": template.replace("NEVER", never_chosen)}, callee=callee)


CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, max and min of a tensor that holds NaN are NaN; they used to pass over "
    "it.",
    cure='Replace the NaNs first, with -float("inf") for max and with float("inf") for min.',
    undo=Undo(
        with_methods("max", "amax", "min", "amin"), old, when=lambda x, *_, **__: may_hold_nan(x)
    ),
    call=Call(
        with_methods("max", "amax", "min", "amin"),
        ["x", "axis", "keepdim"],
        [without_nan(callee) for callee in ("max", "amax", "min", "amin")],
    ),
)
