from typing import Any

from ...change import Change, Since, Undo, paddle


def repeats(x: Any, index: Any, value: Any) -> bool:
    places = paddle().to_tensor(index).tolist() if not isinstance(index, tuple) else []
    is_integer = all(type(place) is int for place in places)
    return is_integer and len(set(places)) < len(places) and not value.stop_gradient


CHANGE = Change(
    Since("3.1"),
    summary="In {paddle}, where an assignment has an index twice, only one of its values gets a "
    "gradient. Each used to get one.",
    cure="Call paddle.index_put, or leave out the repeated indices.",
    undo=Undo(
        ["paddle.Tensor.__setitem__"],
        lambda new, x, index, value: x.index_put_((paddle().to_tensor(index),), value),
        when=repeats,
    ),
)
