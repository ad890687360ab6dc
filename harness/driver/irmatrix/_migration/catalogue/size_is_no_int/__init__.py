from collections.abc import Iterator

from ...change import Change, Edit, Error, Since, Spot, Undo


def edit(spot: Spot) -> Iterator[Edit]:
    for node in spot.attributes("size"):
        yield spot.replace(node, "int({it})")


CHANGE = Change(
    Since("3.3"),
    summary="In {paddle}, a tensor's size is a TensorSize, which is not exactly an int.",
    cure="Write int(x.size).",
    error=Error(r"^AssertionError: .*<class '[\w.]*TensorSize'>"),
    undo=Undo(["paddle.Tensor.size"], lambda new, tensor: int(new(tensor))),
    edit=edit,
)
