from ...change import Change, Differs, Since, Undo, apis

CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, arithmetic on an integer tensor and a floating-point one without "
    "dimensions is done in floats, and so is a comparison. "
    "The second used to be cut to an integer first.",
    cure="For the old result, cast the right operand to the left one's dtype.",
    undo=Undo(
        [f"paddle.Tensor.__{name}__" for name in ("add", "sub", "mul", "floordiv", "mod", "pow")],
        lambda new, x, y: new(x, y.astype(x.dtype)),
        when=lambda x, y: x.is_integer() and y.is_floating_point() and 0 in (x.ndim, y.ndim),
    ),
    apis=apis(
        "Tensor.__truediv__ Tensor.__eq__ Tensor.__ne__ Tensor.__ge__ Tensor.__gt__ "
        "Tensor.__le__ Tensor.__lt__"
    ),
    differs=Differs(
        "largest difference",
        lambda given: given.is_0d() and given.has_dtype("int") and given.has_dtype("float"),
    ),
)
