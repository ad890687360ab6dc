from ...change import Change, Since, Undo, Use, paddle, with_methods


def is_of_matrix(p: object, axis: object) -> bool:
    return isinstance(p, (int, float)) and isinstance(axis, (list, tuple)) and len(axis) == 2


CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, norm with a number for p and two axes is a matrix norm, such as the "
    "spectral norm for p=2.",
    cure="Call paddle.linalg.vector_norm with the same arguments.",
    cure_needs_new_paddle=True,
    use=Use(
        ["paddle.norm", "paddle.linalg.norm"],
        where=lambda code: is_of_matrix(code.argument("p"), code.argument("axis")),
    ),
    undo=Undo(
        ["paddle.linalg.norm", *with_methods("norm")],
        lambda new, *given, **named: paddle().linalg.vector_norm(*given, **named),
        when=lambda x, p=None, axis=None, keepdim=False, name=None: is_of_matrix(p, axis),
    ),
)
