import paddle


def double(x):
    return x + x


result = paddle.jit.to_static(double)(paddle.ones([1]))  # site
assert result.item() == 2
