import paddle

weights = paddle.zeros([2000])
fill = paddle.nn.initializer.TruncatedNormal(std=0.5)  # site
fill(weights)
assert weights.abs().max() <= 1
