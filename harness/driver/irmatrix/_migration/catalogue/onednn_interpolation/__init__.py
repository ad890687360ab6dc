from ...change import Change, Error, Since, without_onednn

CHANGE = Change(
    Since("3.3"),
    summary="The predictor of {paddle} uses oneDNN by default, which cannot run an interpolation "
    "op of a PIR model.",
    cure="Call config.disable_mkldnn() before create_predictor.",
    error=Error("ConvertPirAttribute2RuntimeAttribute not support"),
    edit=without_onednn,
)
