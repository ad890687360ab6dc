from ...change import Change, Since, Undo, Use, with_methods

CHANGE = Change(
    Since("3.1"),
    summary="In {paddle}, nonzero(as_tuple=True) gives tensors of shape [N], not [N, 1].",
    cure="Add .unsqueeze(1) to each, or drop the squeeze that follows.",
    cure_needs_new_paddle=True,
    use=Use(
        ["paddle.nonzero"],
        where=lambda code: code.argument("as_tuple") is True and ".unsqueeze(1)" not in code.file,
    ),
    undo=Undo(
        with_methods("nonzero"),
        lambda new, x, as_tuple: tuple(one.unsqueeze(1) for one in new(x, as_tuple=True)),
        when=lambda x, as_tuple=False: as_tuple,
    ),
)
