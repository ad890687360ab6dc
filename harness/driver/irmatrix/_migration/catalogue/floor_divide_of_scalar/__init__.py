from ...change import Call, Change, Rewrite, Since

CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, a tensor without dimensions // a number has the shape [1]. This is a "
    "fault of Paddle's.",
    cure="Add .reshape([]) to the result.",
    call=Call(
        ["paddle.Tensor.__floordiv__"], ["left", "right"], [Rewrite({"it": "{it}.reshape([])"})]
    ),
)
