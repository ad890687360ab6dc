from ...change import PIR, Change

CHANGE = Change(
    PIR,
    cure="Read and use the program under `with paddle.pir_utils.OldIrGuard():`.",
    cure_needs_new_paddle=True,
    removed=["Program.parse_from_string"],
)
