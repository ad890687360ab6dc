from ...change import PIR, Change

CHANGE = Change(
    PIR,
    cure="Call global_block(), or index program.blocks.",
    removed=["Program.block", "Program.current_block"],
)
