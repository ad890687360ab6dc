from ...change import Call, Change, Rewrite, Since, Undo

CHANGE = Change(
    Since("3.1"),
    summary="In {paddle}, where with only a condition gives tensors of shape [N], not [N, 1].",
    cure="Take the columns of nonzero(condition), or drop the squeeze that follows.",
    undo=Undo(
        ["paddle.where"],
        lambda new, condition: tuple(one.unsqueeze(1) for one in new(condition)),
        when=lambda condition: True,
    ),
    call=Call(
        ["paddle.where"],
        ["condition", "x", "y"],
        [Rewrite({"it": "tuple({paddle.unbind}({paddle.nonzero}({condition}).unsqueeze(2), 1))"})],
    ),
)
