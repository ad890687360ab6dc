from ...change import Call, Change, Differs, Rewrite, Since, apis

CHANGE = Change(
    Since("3.1"),
    summary="In {paddle}, hardshrink keeps an element that equals the threshold. It used to "
    "make it 0.",
    cure="For the old result, write x * (x.abs() > threshold).astype(x.dtype).",
    apis=apis("nn.Hardshrink"),
    call=Call(
        ["paddle.nn.functional.hardshrink"],
        ["x", "threshold"],
        [
            Rewrite({"it": "{x} * ({x}.abs() > 0.5).astype({x.dtype})"}),
            Rewrite({"it": "{x} * ({x}.abs() > {threshold}).astype({x.dtype})"}),
        ],
    ),
    differs=Differs("^largest difference"),
)
