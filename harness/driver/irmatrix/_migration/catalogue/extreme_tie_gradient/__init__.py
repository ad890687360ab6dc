from typing import Any

from ...change import Change, Since, Undo, paddle, with_methods


def old(new: Any, x: Any, axis: Any = None, keepdim: bool = False, name: Any = None) -> Any:
    is_chosen = (x == new(x, axis, True)).astype(x.dtype)
    return new(x, axis, keepdim).detach() + ((x - x.detach()) * is_chosen).sum(axis, None, keepdim)


CHANGE = Change(
    Since("3.1"),
    summary="In {paddle}, equal extremes share the gradient of max and min. Each used to get all "
    "of it.",
    cure="For the old gradient, write m.detach() + ((x - x.detach()) * (x == m).astype(x.dtype))"
    ".sum(), where m is the extreme.",
    undo=Undo(
        with_methods("max", "min"),
        old,
        when=lambda x, *_, **__: (
            paddle().in_dynamic_mode() and not x.stop_gradient and x.isfinite().all()
        ),
    ),
)
