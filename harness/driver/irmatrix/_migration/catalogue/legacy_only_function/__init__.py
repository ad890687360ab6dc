from ...change import PIR, Change, Error, Use

FUNCTIONS = ["nce", "row_conv", "sequence_conv", "sequence_softmax", "sequence_pool"]
FUNCTIONS += ["sequence_first_step", "sequence_last_step", "sequence_expand"]
CHANGE = Change(
    PIR,
    summary="This function builds a legacy op, and {paddle} uses PIR by default.",
    cure="Write it with other functions, or build and run the program under `with "
    "paddle.pir_utils.OldIrGuard():`.",
    cure_needs_new_paddle=True,
    error=Error(
        "sequence layer is not supported in pir mode|"
        r"in operator \w+ should be one of \[str, bytes, Variable\].*Value\(",
        is_broad=True,
    ),
    use=Use([f"paddle.static.nn.{name}" for name in FUNCTIONS]),
)
