import paddle

is_index = paddle.arange(2).dtype == paddle.base.core.VarDesc.VarType.INT64  # site
assert is_index
