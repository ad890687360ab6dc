from ...change import Change, Since

CHANGE = Change(
    Since("3.0"),
    summary="{paddle} has dropped most functions for LoD sequences.",
    cure="Pad the sequences to one dense tensor, and use the ordinary function, such as "
    "paddle.flip or paddle.concat.",
    removed=["paddle.static.nn.sequence_*"],
)
