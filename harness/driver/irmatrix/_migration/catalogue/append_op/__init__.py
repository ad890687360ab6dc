from ...change import PIR, Change, Error, Use

CHANGE = Change(
    PIR,
    summary="LayerHelper.append_op builds only legacy ops, and {paddle} uses PIR by default.",
    cure="Call the op's function in paddle._C_ops, or the public function for it.",
    error=Error(
        r"The type of '%?\w+' in operator \w+ should be one of \[str, bytes, Variable\].*Value\(",
        statement="append_op",
    ),
    use=Use(["paddle.*.LayerHelper.append_op"]),
)
