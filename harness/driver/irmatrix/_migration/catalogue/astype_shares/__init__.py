from ...change import Call, Change, Rewrite, Since

CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, a cast to the dtype that a tensor has already gives the tensor itself, "
    "not a copy.",
    cure="Add .clone().",
    call=Call(
        ["paddle.Tensor.astype", "paddle.Tensor.cast", "paddle.cast"],
        ["x", "dtype"],
        [Rewrite({"it": "{it}.clone()"})],
    ),
)
