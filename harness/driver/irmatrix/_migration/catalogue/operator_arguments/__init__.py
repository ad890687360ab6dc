from ...change import PIR, Change

CHANGE = Change(
    PIR,
    cure="Call op.operands_source() and op.results(), in the order of op.get_input_names() and "
    "op.get_output_names().",
    cure_needs_new_paddle=True,
    removed=["Operator.input", "Operator.output", "Operator.*put_arg_names"],
)
