from ...change import Change, Error, Since, item_first

CHANGE = Change(
    Since(numpy="2.4"),
    summary="{paddle} converts a tensor to a number through NumPy, and {numpy} refuses that for "
    "a tensor of shape [1].",
    cure="Call .item() on the tensor, or install numpy<2.4.",
    error=Error(
        "only 0-dimensional arrays can be converted to Python scalars",
        inside=":_?_?(int|float|long|index|complex)_?_?$",
    ),
    edit=item_first,
)
