import paddle

is_single = paddle.ones([1]).dtype == paddle.float32
assert is_single
