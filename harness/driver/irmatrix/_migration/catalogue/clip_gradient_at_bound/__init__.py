import math
from typing import Any

from ...change import Change, Differs, Since, Undo, apis, paddle, with_methods


def old(new: Any, x: Any, min: Any = None, max: Any = None, name: Any = None) -> Any:
    low, high = -math.inf if min is None else min, math.inf if max is None else max
    return paddle().where((x > low) & (x < high), x, new(x, min, max).detach())


CHANGE = Change(
    Since("3.1"),
    summary="In {paddle}, clip passes the gradient on where an element equals a bound. It used to "
    "give 0 there.",
    cure="For the old gradient, write paddle.where((x > low) & (x < high), x, x.clip(low, high)"
    ".detach()).",
    undo=Undo(with_methods("clip"), old, when=lambda x, *_, **__: not x.stop_gradient),
    apis=apis("Tensor.clip_ F.multi_margin_loss nn.MultiMarginLoss"),
    differs=Differs("in the gradient .*largest difference"),
)
