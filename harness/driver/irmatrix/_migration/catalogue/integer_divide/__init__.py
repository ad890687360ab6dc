from ...change import Change, Since, Undo, with_methods

CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, divide of two integer tensors is true division and gives floats.",
    cure="Call paddle.floor_divide. It rounds negative quotients down, where divide rounded them "
    "towards zero.",
    undo=Undo(
        with_methods("divide"),
        lambda new, x, y, **_: new(x.cast("float64"), y.cast("float64")).trunc().cast(x.dtype),
        when=lambda x, y, **_: x.is_integer() and y.is_integer(),
    ),
)
