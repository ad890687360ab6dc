from ...change import Change, Error, Since

CHANGE = Change(
    Since("3.2", ir="legacy"),
    summary="{paddle} binds this function straight to PIR, so it cannot be put in a legacy "
    "program.",
    cure="Run or export it under PIR, with FLAGS_enable_pir_api=1, or export with Paddle 2.6.",
    cure_needs_new_paddle=True,
    error=Error(r"\w+\(\): argument .* must be (list of )?Value, but got (Variable|list|int)"),
)
