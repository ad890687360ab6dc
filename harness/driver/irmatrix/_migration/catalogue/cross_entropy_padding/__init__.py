from ...change import Call, Change, Differs, Rewrite, Since, apis

MEAN = (
    '{paddle.nn.functional.cross_entropy}({input}, {label}, reduction="sum")'
    " / ({label} != -100).astype({dtype}).sum().clip(1)"
)

CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, the mean of cross_entropy also counts the labels that are a negative "
    "ignore_index, such as the default -100, so padding shrinks the loss. This is a fault of "
    "Paddle's.",
    cure="Take the sum, and divide it by the number of labels that are not ignored.",
    call=Call(
        ["paddle.nn.functional.cross_entropy"],
        ["input", "label", "weight", "ignore_index", "reduction"],
        [Rewrite({"it": MEAN}), Rewrite({"it": MEAN}, where={"reduction": "mean"})],
    ),
    apis=apis("nn.CrossEntropyLoss"),
    differs=Differs("^largest difference", lambda given: given.has(-100)),
)
