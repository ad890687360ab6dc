from typing import Any

from ...change import Change, Since, Undo, paddle


def has_late_mask(x: Any, index: Any, value: Any) -> bool:
    dtypes = [getattr(one, "dtype", None) for one in index[1:]] if type(index) is tuple else []
    return isinstance(value, (int, float)) and any("bool" in str(one) for one in dtypes)


CHANGE = Change(
    Since("3.1"),
    summary="In {paddle}, assigning a number through a mask that follows : or ... applies the mask "
    "to the first axes. This is a fault of Paddle's.",
    cure="Assign a tensor, as in paddle.full([], number, x.dtype).",
    undo=Undo(
        ["paddle.Tensor.__setitem__"],
        lambda new, x, index, value: new(x, index, paddle().full([], value, x.dtype)),
        when=has_late_mask,
    ),
)
