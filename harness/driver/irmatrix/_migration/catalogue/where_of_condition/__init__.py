from ...change import Change, Since, Undo

CHANGE = Change(
    Since("3.1"),
    summary="In {paddle}, where with only a condition gives tensors of shape [N], not [N, 1].",
    cure="Add .unsqueeze(1) to each, or drop the squeeze that follows.",
    cure_needs_new_paddle=True,
    undo=Undo(
        ["paddle.where"],
        lambda new, condition: tuple(one.unsqueeze(1) for one in new(condition)),
        when=lambda condition: True,
    ),
)
