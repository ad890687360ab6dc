from ...change import PIR, Change, Undo

CHANGE = Change(
    PIR,
    summary="{under_pir}, the names of dtypes are FLOAT32 and so on, not FP32.",
    cure="Compare the dtype itself with paddle.float32 and its like.",
    undo=Undo(
        ["paddle.base.core.DataType.name"],
        lambda new, dtype: new(dtype).replace("BFLOAT", "BF").replace("FLOAT", "FP"),
    ),
)
