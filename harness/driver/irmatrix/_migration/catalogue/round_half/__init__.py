from ...change import Call, Change, Differs, Rewrite, Since, Undo, apis, paddle, with_methods

CHANGE = Change(
    Since("3.1"),
    summary="In {paddle}, round takes a half to the even neighbour, not away from zero.",
    cure="For the old result, write paddle.sign(x) * paddle.floor(x.abs() + 0.5).",
    undo=Undo(
        with_methods("round"),
        lambda new, x, name=None: x.sign() * (x.abs() + 0.5).floor(),
        when=lambda x, **_: not paddle().in_dynamic_mode() or (x.numpy() % 1 == 0.5).any(),
    ),
    call=Call(
        with_methods("round"),
        ["x"],
        [
            Rewrite({"it": "{paddle.sign}({x}) * {paddle.floor}({x}.abs() + 0.5)"}),
            # It evaluates x once. Only a half is near enough to a half to be moved past it.
            Rewrite(
                {"it": '{paddle.round}({x}.astype("float64") * (1 + 1e-12)).astype({x.dtype})'}
            ),
        ],
    ),
    apis=apis("Tensor.round_"),
    differs=Differs("^largest difference 1,"),
)
