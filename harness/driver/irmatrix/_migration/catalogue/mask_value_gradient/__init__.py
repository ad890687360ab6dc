from ...change import Change, Differs, Since, apis

CHANGE = Change(
    Since("3.1"),
    summary="In {paddle}, a tensor of one element that is assigned through a mask gets a "
    "gradient of 0. This is a fault of Paddle's.",
    cure="Write x = paddle.where(mask, value, x).",
    apis=apis("Tensor.__setitem__"),
    differs=Differs(
        "gradient of the assigned value",
        lambda given: (
            (given.has_dtype("bool") or "[[True" in given.script or "[[False" in given.script)
            and given.arrays[-1].size == 1
        ),
    ),
)
