from ...change import PIR, Change, Error, Use

CHANGE = Change(
    PIR,
    summary="{under_pir}, Program.clone takes no for_test.",
    cure="Build the test program separately, with training=False or the layers in eval mode.",
    error=Error(r"clone\(\): incompatible function arguments[\s\S]*(for_test|True|False)"),
    use=Use(["Program.clone"], where=lambda code: code.argument("for_test") is not None),
)
