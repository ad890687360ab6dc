from ...change import Change, Since, Undo

CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, a layer's astype leaves its parameters as they are. This is a fault of "
    "Paddle's.",
    cure="Call layer.to(dtype=...).",
    undo=Undo(
        ["paddle.nn.Layer.astype"], lambda new, layer, dtype: new(layer, dtype).to(dtype=dtype)
    ),
)
