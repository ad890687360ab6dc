from ...change import Call, Change, Rewrite, Since

FIXED = "{paddle.ParamAttr}(trainable=False)"

CHANGE = Change(
    Since("3.3"),
    summary="In {paddle}, a GroupNorm with weight_attr or bias_attr False lacks that parameter. It "
    "used to have a fixed one, which was in its state_dict.",
    cure="To keep it, pass paddle.ParamAttr(trainable=False).",
    call=Call(
        ["paddle.nn.GroupNorm"],
        ["num_groups", "num_channels", "epsilon", "weight_attr", "bias_attr"],
        [
            Rewrite(dict.fromkeys(names, FIXED), where=dict.fromkeys(names, False))
            for names in (["weight_attr", "bias_attr"], ["weight_attr"], ["bias_attr"])
        ],
    ),
)
