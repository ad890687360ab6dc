from ...change import PIR, Change

CHANGE = Change(
    PIR,
    cure="Call Paddle's functions, or paddle._C_ops, under program_guard; make parameters with "
    "paddle.static.create_parameter.",
    removed=["Block.append_op", "Block.create_var", "Block.create_parameter"],
)
