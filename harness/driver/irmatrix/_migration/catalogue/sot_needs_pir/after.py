import paddle


def double(x):
    return x + x


result = paddle.jit.to_static(double, full_graph=True)(paddle.ones([1]))
assert result.item() == 2
