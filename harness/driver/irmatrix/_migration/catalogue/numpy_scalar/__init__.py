from ...change import Change, Error, Since, item_first

CHANGE = Change(
    Since(numpy="2.4"),
    summary="This is NumPy, not Paddle: {numpy} converts an array to a number only if it has no "
    "dimensions.",
    cure="Call .item() on the array or tensor.",
    error=Error("only 0-dimensional arrays can be converted to Python scalars"),
    edit=item_first,
)
