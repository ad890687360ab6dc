from ...change import PIR, Change

CHANGE = Change(
    PIR,
    cure="Call str() on it.",
    removed=["Program.to_string", "Block.to_string", "Operator.to_string"],
)
