from ...change import Call, Change, Differs, Rewrite, Since, with_methods

CHANGE = Change(
    Since("3.1"),
    summary="In {paddle}, the unbiased std or var of one element is NaN, not 0.",
    cure="Pass unbiased only where there is more than one element.",
    call=Call(
        with_methods("std", "var"),
        ["x", "axis", "unbiased", "keepdim"],
        [Rewrite({"unbiased": "{x}.size > 1"}, where={"axis": None, "unbiased": None})],
    ),
    differs=Differs(": 0 in .*, -?nan in"),
)
