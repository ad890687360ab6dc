from ...change import PIR, Change

CHANGE = Change(
    PIR,
    cure="Walk global_block().ops, or write the program out with paddle.static.save. Code that "
    "needs the protobuf must run under `with paddle.pir_utils.OldIrGuard():`.",
    cure_needs_new_paddle=True,
    removed=["Program.desc", "Block.desc", "Operator.desc"],
)
