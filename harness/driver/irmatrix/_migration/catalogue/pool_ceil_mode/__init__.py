from ...change import Call, Change, Rewrite, Since

CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, max pooling honours ceil_mode together with return_mask. It used to "
    "ignore it there, which was a fault.",
    cure="To keep the old, smaller result, pass ceil_mode=False.",
    call=Call(
        [f"paddle.nn.functional.max_pool{rank}d" for rank in "123"],
        ["x", "kernel_size", "stride", "padding", "return_mask", "ceil_mode", "data_format"],
        [Rewrite({"ceil_mode": "False"})],
    ),
    is_mend=True,
)
