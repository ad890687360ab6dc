from ...change import Call, Change, Rewrite, Since, Undo, Use, paddle, with_methods

CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, a list given to vsplit holds the places to cut at, not the sizes of "
    "the parts.",
    cure="Call paddle.split(x, sizes).",
    use=Use(
        ["paddle.vsplit"],
        where=lambda code: isinstance(code.argument("num_or_sections"), (list, tuple)),
    ),
    undo=Undo(
        with_methods("vsplit"),
        lambda new, x, parts, name=None: paddle().split(x, parts),
        when=lambda x, parts, name=None: not isinstance(parts, int),
    ),
    call=Call(
        with_methods("vsplit"),
        ["x", "num_or_sections"],
        [Rewrite({"it": "{paddle.split}({x}, {num_or_sections})"})],
    ),
)
