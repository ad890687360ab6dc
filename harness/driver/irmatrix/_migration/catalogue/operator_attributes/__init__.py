from ...change import PIR, Change

CHANGE = Change(
    PIR,
    cure="Read op.attrs()[name].",
    cure_needs_new_paddle=True,
    removed=["Operator.attr", "Operator.all_attrs"],
)
