from ...change import Change, Error, Since, Undo

CHANGE = Change(
    Since("3.3"),
    summary="In {paddle}, a tensor's shape is a paddle.Size, which is not exactly a list and "
    "prints with its name.",
    cure="Write list(x.shape).",
    error=Error(
        r"^AssertionError: (.*<class 'paddle\.base\.libpaddle\.Size'>|.*'[^'\n]*paddle\.Size\(\[)"
    ),
    undo=Undo(["paddle.Tensor.shape"], lambda new, tensor: list(new(tensor))),
)
