import math
from typing import Any

from ...change import Change, Since, Undo, may_hold_nan, paddle, with_methods


def old(new: Any, x: Any, *given: Any, **named: Any) -> Any:
    never_chosen = -math.inf if "max" in new.__name__ else math.inf
    return new(paddle().nan_to_num(x, never_chosen, math.inf, -math.inf), *given, **named)


CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, max and min of a tensor that holds NaN are NaN; they used to pass over "
    "it.",
    cure='Replace the NaNs first, as in paddle.where(x.isnan(), -float("inf"), x).max().',
    undo=Undo(
        with_methods("max", "amax", "min", "amin"), old, when=lambda x, *_, **__: may_hold_nan(x)
    ),
)
