from ...change import (
    Call,
    Change,
    Differs,
    Rewrite,
    Since,
    Undo,
    apis,
    may_hold_nan,
    paddle,
    with_methods,
)

CHANGE = Change(
    Since("3.1"),
    summary="In {paddle}, maximum and minimum give NaN where their first argument is NaN.",
    cure="Call paddle.fmax or paddle.fmin, which pass over NaN.",
    undo=Undo(
        with_methods("maximum", "minimum"),
        lambda new, x, y, name=None: paddle().where(x.isnan(), y, new(x, y)),
        when=lambda x, y, name=None: may_hold_nan(x),
    ),
    call=Call(
        with_methods("maximum", "minimum"),
        ["x", "y"],
        [
            Rewrite({"it": "{paddle.fmax}({x}, {y})"}, callee="maximum"),
            Rewrite({"it": "{paddle.fmin}({x}, {y})"}, callee="minimum"),
        ],
    ),
    apis=apis("F.normalize"),
    differs=Differs("^largest difference inf.*, nan", lambda given: given.has_nan()),
)
