from ...change import PIR, Change

CHANGE = Change(
    PIR,
    cure='Call op.name(), whose result has a prefix, as in "pd_op.relu".',
    cure_needs_new_paddle=True,
    removed=["Operator.type"],
)
