from ...change import Change, Since, Undo, with_methods

CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, quantile and nanquantile keep the dtype of their input; they used to "
    "give float64.",
    cure='Add .astype("float64") to the result.',
    undo=Undo(
        with_methods("quantile", "nanquantile"),
        lambda new, *given, **named: new(*given, **named).astype("float64"),
    ),
)
