from ...change import Call, Change, Rewrite, Since, Undo

CHANGE = Change(
    Since("3.1"),
    summary="In {paddle}, matrix_rank gives int64, not int32.",
    cure='Add .astype("int32") to the result.',
    undo=Undo(
        ["paddle.linalg.matrix_rank"],
        lambda new, *given, **named: new(*given, **named).astype("int32"),
    ),
    call=Call(["paddle.linalg.matrix_rank"], ["x"], [Rewrite({"it": '{it}.astype("int32")'})]),
)
