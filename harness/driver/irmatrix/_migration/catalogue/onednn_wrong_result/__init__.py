from typing import Any

from ...change import Change, Since, Undo, without_onednn


def old(new: Any, config: Any) -> Any:
    config.disable_mkldnn()
    return new(config)


CHANGE = Change(
    Since("3.0"),
    summary="The predictor of {paddle} uses oneDNN by default, and with it this model goes wrong.",
    cure="Call config.disable_mkldnn() before create_predictor.",
    undo=Undo(
        ["paddle.inference.create_predictor"], old, when=lambda config: config.mkldnn_enabled()
    ),
    edit=without_onednn,
)
