from typing import Any

from ...change import Change, Differs, Since, Undo, apis, paddle


def reverses_and_picks(x: Any, index: Any) -> bool:
    slices = [one for one in index if isinstance(one, slice)] if type(index) is tuple else []
    is_reversed = any((one.step or 1) < 0 for one in slices)
    return is_reversed and any(isinstance(one, (list, paddle().Tensor)) for one in index)


def old(new: Any, x: Any, index: Any) -> Any:
    whole = slice(None)
    sliced = new(x, tuple(one if isinstance(one, slice) else whole for one in index))
    return new(
        sliced.contiguous(), tuple(whole if isinstance(one, slice) else one for one in index)
    )


CHANGE = Change(
    Since("3.1"),
    summary="{paddle} crashes on an index that has both a slice with a negative step and a list or "
    "a tensor. This is a fault of Paddle's.",
    cure="Reverse with flip first, as in x.flip(0)[:, columns].",
    undo=Undo(["paddle.Tensor.__getitem__"], old, when=reverses_and_picks),
    apis=apis("Tensor.__setitem__"),
    differs=Differs("killed by SIG", lambda given: "::-" in given.script),
)
