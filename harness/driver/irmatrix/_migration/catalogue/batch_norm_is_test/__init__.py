from ...change import Call, Change, Rewrite, Since

CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, nn.BatchNorm with is_test=True starts in eval mode. In eager mode it "
    "used to ignore is_test, which was a fault.",
    cure="To go on using each batch's own statistics, pass is_test=False.",
    call=Call(
        ["paddle.nn.BatchNorm"], ["num_channels", "act", "is_test"], [Rewrite({"is_test": "False"})]
    ),
    is_mend=True,
)
