from ...change import Change, Since, Undo

CHANGE = Change(
    Since("3.2"),
    summary="In {paddle}, where with a Python float for x or y no longer gives float64.",
    cure='If you need float64, add .astype("float64").',
    undo=Undo(
        ["paddle.where"],
        lambda new, *given, **named: new(*given, **named).astype("float64"),
        when=lambda condition, x, y, name=None: float in (type(x), type(y)),
    ),
)
