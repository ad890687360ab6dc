from ...change import Call, Change, Differs, Rewrite, Since, Undo, apis, with_methods

CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, divide of two integer tensors is true division and gives floats.",
    cure="Divide as float64 and cast back, which rounds towards zero as divide did. "
    "paddle.floor_divide does that only if no quotient is negative.",
    undo=Undo(
        with_methods("divide"),
        lambda new, x, y, **_: new(x.cast("float64"), y.cast("float64")).trunc().cast(x.dtype),
        when=lambda x, y, **_: x.is_integer() and y.is_integer(),
    ),
    call=Call(
        with_methods("divide"),
        ["x", "y"],
        [Rewrite({"it": '({x}.astype("float64") / {y}.astype("float64")).astype({dtype})'})],
    ),
    apis=apis("divide_ Tensor.divide_ nanmean Tensor.nanmean"),
    differs=Differs(r"it is int\d+ .* and float32"),
)
