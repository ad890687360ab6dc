from ...change import Change, Since

METHODS = ["enable_lite_engine", "lite_engine_enabled", "enable_dlnne", "nnadapter"]
METHODS += ["enable_opencl", "use_opencl"]
CHANGE = Change(
    Since("3.0"),
    summary="The predictor of {paddle} has no Lite, DLNNE, NNAdapter or OpenCL engine.",
    cure="Delete the call; the model then runs on the predictor's own engine.",
    removed=[f"*Config.{name}" for name in METHODS],
)
