from ...change import PIR, Change

CHANGE = Change(
    PIR,
    cure="Keep the values that you need as you build them. Parameters are in "
    "block.all_parameters() and program.get_parameter_value_by_name(name).",
    removed=["Block.var", "Block.vars", "Block.has_var", "Block.iter_parameters"],
)
