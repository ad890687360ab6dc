import paddle

is_index = paddle.arange(2).dtype == paddle.int64
assert is_index
