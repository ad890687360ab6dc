from ...change import Call, Change, Differs, Rewrite, Since, apis, with_methods

CHANGE = Change(
    Since("3.1"),
    summary="In {paddle}, where the arguments of maximum or minimum are equal, each gets half of "
    "the gradient. The second used to get all of it.",
    cure="Choose with paddle.where.",
    call=Call(
        with_methods("maximum", "minimum"),
        ["x", "y"],
        [
            Rewrite({"it": "{paddle.where}({x} > {y}, {x}, {y})"}, callee="maximum"),
            Rewrite({"it": "{paddle.where}({x} < {y}, {x}, {y})"}, callee="minimum"),
        ],
    ),
    apis=apis("logaddexp Tensor.logaddexp"),
    differs=Differs("in the gradient .*largest difference"),
)
