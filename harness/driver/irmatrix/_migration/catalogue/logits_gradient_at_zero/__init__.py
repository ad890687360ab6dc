from ...change import Call, Change, Differs, Rewrite, Since, apis

CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, the gradient of binary_cross_entropy_with_logits is wrong where a logit "
    "is exactly 0, as after a layer that starts with zeros. This is a fault of Paddle's.",
    cure="Add 1e-20 to the logits.",
    call=Call(
        ["paddle.nn.functional.binary_cross_entropy_with_logits"],
        ["logit", "label", "weight", "reduction", "name", "pos_weight"],
        [Rewrite({"logit": "{it} + 1e-20"})],
    ),
    apis=apis("nn.BCEWithLogitsLoss F.sigmoid_focal_loss"),
    differs=Differs(
        "gradient of its argument logit",
        lambda given: not given.arrays[0].all() and "pos_weight=x" not in given.script,
    ),
)
