from collections.abc import Iterator

from ...change import Change, Edit, Error, Since, Spot, Undo


def edit(spot: Spot) -> Iterator[Edit]:
    for node in spot.attributes("shape"):
        yield spot.replace(node, "list({it})")


CHANGE = Change(
    Since("3.3"),
    summary="In {paddle}, a tensor's shape is a paddle.Size, which is not exactly a list and "
    "prints with its name.",
    cure="Write list(x.shape).",
    error=Error(
        r"^AssertionError: (.*<class 'paddle\.base\.libpaddle\.Size'>|.*'[^'\n]*paddle\.Size\(\[)"
    ),
    undo=Undo(["paddle.Tensor.shape"], lambda new, tensor: list(new(tensor))),
    edit=edit,
)
