from ...change import PIR, Change, Error

CHANGE = Change(
    PIR,
    summary="{under_pir}, load_inference_model reads only a .json, so it does not find a model "
    "that Paddle 2 saved.",
    cure="Load and run it under `with paddle.pir_utils.OldIrGuard():`, or convert it with "
    "irmatrix model convert --to pir.",
    cure_needs_new_paddle=True,
    error=Error("attempting to parse an empty input", inside=":load_inference_model"),
)
