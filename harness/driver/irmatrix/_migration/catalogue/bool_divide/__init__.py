from ...change import Change, Differs, Since, apis

CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, / of two bool tensors is an integer division, which gives bool "
    "and refuses False. It used to give float32.",
    cure="Cast both to float32.",
    apis=apis("Tensor.__truediv__"),
    differs=Differs(
        r"it is float32 .* and bool|Integer division by zero", lambda given: given.has_dtype("bool")
    ),
)
