from ...change import Call, Change, Differs, Rewrite, Since, apis, with_methods

CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, remainder passes a gradient on. It used to have none, which was a fault.",
    cure="To keep the gradient out, detach the result.",
    call=Call(
        [*with_methods("remainder", "mod", "floor_mod"), "paddle.Tensor.__mod__"],
        ["x", "y"],
        [Rewrite({"it": "{it}.detach()"})],
    ),
    is_mend=True,
    apis=apis("gcd"),
    differs=Differs("in the gradient .*: 0 in ", lambda given: "gcd(" in given.script),
)
