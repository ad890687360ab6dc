from ...change import PIR, Change, Error

CHANGE = Change(
    PIR,
    summary="{under_pir}, jit.load looks only for a .json, so it does not find a model that "
    "Paddle 2 saved.",
    cure="Run the model with paddle.inference.Config(model_file, params_file), or convert it "
    "with irmatrix model convert --to pir.",
    error=Error("to load model not exists", inside=r"jit/api\.py:load"),
)
