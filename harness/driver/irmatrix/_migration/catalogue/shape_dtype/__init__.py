from ...change import Call, Change, Rewrite, Since, Undo

CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, paddle.shape gives int64, not int32.",
    cure='Add .astype("int32") to the result.',
    events=["wider shape"],
    undo=Undo(["paddle.shape"], lambda new, input: new(input).astype("int32")),
    call=Call(["paddle.shape"], ["input"], [Rewrite({"it": '{it}.astype("int32")'})]),
)
