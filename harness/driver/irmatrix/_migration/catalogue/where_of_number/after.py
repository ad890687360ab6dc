import paddle

x = paddle.to_tensor([1.0, -2.0])
kept = paddle.where(x > 0, x, 0.5).astype("float64")
assert kept.dtype == paddle.float64
