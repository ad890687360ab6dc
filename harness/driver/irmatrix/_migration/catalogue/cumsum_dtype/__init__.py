from ...change import Call, Change, Rewrite, Since, Undo, paddle, with_methods

CHANGE = Change(
    Since("3.2"),
    summary="In {paddle}, cumsum of int32 gives int64.",
    cure="Cast the result back with astype.",
    events=["wider cumsum"],
    undo=Undo(
        with_methods("cumsum"),
        lambda new, x, *given, **named: new(x, *given, **named).astype(x.dtype),
        when=lambda x, axis=None, dtype=None, **_: x.dtype == paddle().int32 and dtype is None,
    ),
    call=Call(
        with_methods("cumsum"),
        ["x", "axis", "dtype"],
        [Rewrite({"it": "{it}.astype({x.dtype})"}), Rewrite({"it": '{it}.astype("int32")'})],
    ),
)
