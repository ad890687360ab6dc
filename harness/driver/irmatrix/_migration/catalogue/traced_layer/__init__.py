from ...change import Change, Since

CHANGE = Change(
    Since("3.0"),
    cure="Export the layer with paddle.jit.save(layer, prefix, input_spec).",
    removed=["paddle.*.TracedLayer"],
)
