from ...change import Change, Since, Undo

CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, index_sample reads an index that is a view, such as a transposed one, as "
    "it should. It used to read its memory row by row, which was a fault.",
    cure="The new result is the right one. To keep the old, pass index.as_strided(index.shape, "
    "[index.shape[1], 1]).",
    undo=Undo(
        ["paddle.index_sample", "paddle.Tensor.index_sample"],
        lambda new, x, index: new(x, index.as_strided(index.shape, [index.shape[1], 1])),
        when=lambda x, index: not index.is_contiguous(),
    ),
    is_mend=True,
)
