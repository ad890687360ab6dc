from ...change import Change, Error, Since

CHANGE = Change(
    Since("3.1", ir="legacy"),
    summary="to_static means SOT unless told otherwise, and {paddle} has SOT only under PIR.",
    cure="Pass full_graph=True, or add the rule: env * ENABLE_FALL_BACK=False if mode=legacy,pt",
    error=Error("SOT is only supported when"),
)
