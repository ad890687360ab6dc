from ...change import Change, Since, Undo

CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, paddle.shape gives int64, not int32.",
    cure='Add .astype("int32") to the result.',
    undo=Undo(["paddle.shape"], lambda new, input: new(input).astype("int32")),
)
