import paddle

mask = paddle.to_tensor([True, False])
scaled = mask * 2  # site
assert (scaled.dtype, scaled.tolist()) == (paddle.bool, [True, False])
