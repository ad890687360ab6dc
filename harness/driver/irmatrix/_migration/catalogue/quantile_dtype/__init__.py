from ...change import Call, Change, Rewrite, Since, Undo, with_methods

CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, quantile and nanquantile keep the dtype of their input, and refuse "
    "integers; they used to give float64.",
    cure="Cast the result, or an input of integers, to float64.",
    undo=Undo(
        with_methods("quantile", "nanquantile"),
        lambda new, *given, **named: new(*given, **named).astype("float64"),
    ),
    call=Call(
        with_methods("quantile", "nanquantile"),
        ["x", "q", "axis", "keepdim"],
        [Rewrite({"it": '{it}.astype("float64")'}), Rewrite({"x": '{it}.astype("float64")'})],
    ),
)
