"""Renames that asking the two interpreters does not reveal."""

from ..change import Since, rename

RENAMES = [
    rename("numpy-mat", Since(), "numpy.mat", "numpy.asmatrix"),
    rename("numpy-product", Since(), "numpy.*product", "numpy.prod", "numpy.cumprod"),
    rename("to-variable", Since("3.0"), "paddle.*.to_variable", "paddle.to_tensor")._replace(
        cure="Call paddle.to_tensor, but not on what is a tensor already: it cuts the gradient.",
        is_edit_safe=False,
    ),
]
