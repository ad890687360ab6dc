from ...change import Change, Since, Undo, with_methods

CHANGE = Change(
    Since("3.2"),
    summary="In {paddle}, clip of an integer tensor with a float bound gives floats.",
    cure="Give integer bounds.",
    undo=Undo(
        with_methods("clip"),
        lambda new, x, *given, **named: new(x, *given, **named).astype(x.dtype),
        when=lambda x, min=0, max=0, **_: x.is_integer() and float in map(type, (min, max)),
    ),
)
