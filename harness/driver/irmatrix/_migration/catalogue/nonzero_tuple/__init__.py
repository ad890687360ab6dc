from ...change import Call, Change, Rewrite, Since, Undo, Use, with_methods

CHANGE = Change(
    Since("3.1"),
    summary="In {paddle}, nonzero(as_tuple=True) gives tensors of shape [N], not [N, 1].",
    cure="Take the columns of nonzero(x), or drop the squeeze that follows.",
    use=Use(
        ["paddle.nonzero"],
        where=lambda code: code.argument("as_tuple") is True and ".unsqueeze(1)" not in code.file,
    ),
    undo=Undo(
        with_methods("nonzero"),
        lambda new, x, as_tuple: tuple(one.unsqueeze(1) for one in new(x, as_tuple=True)),
        when=lambda x, as_tuple=False: as_tuple,
    ),
    call=Call(
        with_methods("nonzero"),
        ["x", "as_tuple"],
        [
            Rewrite(
                {"it": "tuple({paddle.unbind}({paddle.nonzero}({x}).unsqueeze(2), 1))"},
                where={"as_tuple": True},
            )
        ],
    ),
)
