import paddle

weights = paddle.zeros([2000])
fill = paddle.nn.initializer.TruncatedNormal(
    std=0.5, **(dict(a=-2 * 0.5, b=2 * 0.5) if paddle.__version__ >= "3" else dict())
)
fill(weights)
assert weights.abs().max() <= 1
