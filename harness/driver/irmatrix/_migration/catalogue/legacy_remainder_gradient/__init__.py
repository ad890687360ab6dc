from ...change import Change, Error, Since, apis

CHANGE = Change(
    Since("3.0", ir="legacy"),
    summary="Under legacy IR, {paddle} wants a gradient of remainder, and has no kernel for "
    "it. This is a fault of Paddle's.",
    cure="Set stop_gradient on the result, which had no gradient before.",
    error=Error("no kernels which are registered in the remainder_grad"),
    apis=apis("Tensor.__mod__ Tensor.floor_mod Tensor.mod"),
)
