from ...change import Call, Change, Rewrite, Since, Undo, Use, paddle, with_methods


def is_of_matrix(p: object, axis: object) -> bool:
    return isinstance(p, (int, float)) and isinstance(axis, (list, tuple)) and len(axis) == 2


CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, norm with a number for p and two axes is a matrix norm, such as the "
    "spectral norm for p=2.",
    cure='For p=2, pass p="fro". For any other, call paddle.linalg.vector_norm.',
    use=Use(
        ["paddle.norm", "paddle.linalg.norm"],
        where=lambda code: is_of_matrix(code.argument("p"), code.argument("axis")),
    ),
    undo=Undo(
        ["paddle.linalg.norm", *with_methods("norm")],
        lambda new, *given, **named: paddle().linalg.vector_norm(*given, **named),
        when=lambda x, p=None, axis=None, keepdim=False, name=None: is_of_matrix(p, axis),
    ),
    call=Call(
        ["paddle.norm", "paddle.linalg.norm", "paddle.Tensor.norm"],
        ["x", "p", "axis", "keepdim"],
        [Rewrite({"p": '"fro"'}, where={"p": 2})],
    ),
)
