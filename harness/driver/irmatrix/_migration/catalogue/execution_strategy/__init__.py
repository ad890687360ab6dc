from ...change import Change, Since

CHANGE = Change(
    Since("3.0"),
    cure="Delete it, and the lines that set its fields.",
    removed=["paddle.*.ExecutionStrategy"],
)
