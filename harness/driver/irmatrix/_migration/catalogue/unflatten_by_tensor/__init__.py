from ...change import Change, Error, Since, apis

CHANGE = Change(
    Since("3.0", ir="legacy"),
    summary="Under legacy IR, the unflatten of {paddle} fails if the shape is a tensor. "
    "This is a fault of Paddle's.",
    cure="Pass the shape as a list.",
    apis=apis("unflatten"),
    error=Error("must have the same data type", inside=":unflatten"),
)
