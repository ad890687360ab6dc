from ...change import Change, Since, Undo

CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, arithmetic on an integer tensor and a floating-point one without "
    "dimensions gives floats. The second used to be cut to an integer first.",
    cure="For the old result, cast the right operand to the left one's dtype.",
    undo=Undo(
        [f"paddle.Tensor.__{name}__" for name in ("add", "sub", "mul", "floordiv", "mod", "pow")],
        lambda new, x, y: new(x, y.astype(x.dtype)),
        when=lambda x, y: x.is_integer() and y.is_floating_point() and 0 in (x.ndim, y.ndim),
    ),
)
