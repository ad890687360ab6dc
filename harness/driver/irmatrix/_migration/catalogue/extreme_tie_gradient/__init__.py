from typing import Any

from ...change import Change, Differs, Since, Undo, apis, paddle, with_methods


def old(new: Any, x: Any, axis: Any = None, keepdim: bool = False, name: Any = None) -> Any:
    is_chosen = (x == new(x, axis, True)).astype(x.dtype)
    return new(x, axis, keepdim).detach() + ((x - x.detach()) * is_chosen).sum(axis, None, keepdim)


CHANGE = Change(
    Since("3.1"),
    summary="In {paddle}, equal extremes share the gradient of max and min. Each used to get all "
    "of it.",
    cure="For the old gradient, write m + ((x - x.detach()) * (x == m).astype(x.dtype)).sum(), "
    "where m is x.max().detach().",
    undo=Undo(
        with_methods("max", "min"),
        old,
        when=lambda x, *_, **__: (
            paddle().in_dynamic_mode() and not x.stop_gradient and x.isfinite().all()
        ),
    ),
    apis=apis("linalg.cond"),
    differs=Differs("in the gradient .*largest difference", lambda given: "cond(" in given.script),
)
