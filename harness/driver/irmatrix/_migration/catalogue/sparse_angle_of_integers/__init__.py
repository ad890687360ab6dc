from ...change import PIR, Call, Change, Rewrite

CHANGE = Change(
    PIR,
    summary="{under_pir}, sparse.deg2rad and sparse.rad2deg no longer cast integers to floats, and "
    "refuse them.",
    cure="Cast the input with paddle.sparse.cast.",
    call=Call(
        ["paddle.sparse.deg2rad", "paddle.sparse.rad2deg"],
        ["x", "name"],
        [Rewrite({"x": '{paddle.sparse.cast}({it}, value_dtype="float32")'})],
    ),
)
