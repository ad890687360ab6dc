from ...change import Call, Change, Rewrite, Since, Undo, with_methods

CHANGE = Change(
    Since("3.2"),
    summary="In {paddle}, clip of an integer tensor with a float bound gives floats.",
    cure="Cast the result back, or give integer bounds.",
    undo=Undo(
        with_methods("clip"),
        lambda new, x, *given, **named: new(x, *given, **named).astype(x.dtype),
        when=lambda x, min=0, max=0, **_: x.is_integer() and float in map(type, (min, max)),
    ),
    call=Call(with_methods("clip"), ["x", "min", "max"], [Rewrite({"it": "{it}.astype({dtype})"})]),
)
