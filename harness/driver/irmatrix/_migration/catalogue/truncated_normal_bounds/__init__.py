from ...change import Call, Change, Code, Rewrite, Since, Use

NAME = "paddle.nn.initializer.TruncatedNormal"
BOUNDS = '**(dict(a=LOW, b=HIGH) if {paddle.__version__} >= "3" else dict())'


def with_bounds(arguments: str, low: str, high: str) -> Rewrite:
    bounds = BOUNDS.replace("LOW", low).replace("HIGH", high)
    return Rewrite({"it": f"{{{NAME}}}({arguments}, {bounds})"})


def is_not_standard(code: Code) -> bool:
    is_standard = code.argument("mean") in (None, 0) and code.argument("std") in (None, 1)
    return not is_standard and "b=" not in code.text


CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, TruncatedNormal cuts at -2 and 2, whatever its mean and std. It used to "
    "cut at two std from the mean.",
    cure="On the new Paddle, pass a=mean - 2 * std and b=mean + 2 * std.",
    use=Use([NAME], where=is_not_standard),
    call=Call(
        [NAME],
        ["mean", "std"],
        [
            with_bounds("std={std}", "-2 * {std}", "2 * {std}"),
            with_bounds("mean={mean}, std={std}", "{mean} - 2 * {std}", "{mean} + 2 * {std}"),
        ],
    ),
)
