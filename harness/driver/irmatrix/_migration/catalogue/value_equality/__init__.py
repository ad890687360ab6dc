from ...change import PIR, Change, Error

CHANGE = Change(
    PIR,
    summary="{under_pir}, a value has no truth, and == on values, which `in` also uses, builds "
    "an op.",
    cure="To ask whether two are one value, call a.is_same(b). To branch on data, use "
    "paddle.static.nn.cond.",
    cure_needs_new_paddle=True,
    error=Error(
        r"bool\(Tensor\) is not supported in static graph mode",
        statement=r"\bin\b|[=!]=|\.(index|remove|count)\(|assert(Not)?(In|Equal)",
        inside=r"^pir/math_op_patch\.py:_bool_$",
    ),
)
