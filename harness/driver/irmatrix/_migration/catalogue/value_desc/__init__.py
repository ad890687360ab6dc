from ...change import PIR, Change

CHANGE = Change(
    PIR,
    cure="Use the value's own shape and dtype, or str(value).",
    removed=["Variable.desc", "Variable.lod_level", "Variable.to_string"],
)
