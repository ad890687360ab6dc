import paddle

is_single = paddle.ones([1]).dtype.name == "FP32"  # site
assert is_single
