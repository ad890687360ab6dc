import paddle


def shift(x):
    result = x + 1
    result.register_hook(lambda gradient: -gradient)  # site
    return result


x = paddle.to_tensor([1.0], stop_gradient=False)
shifted = paddle.jit.to_static(shift, full_graph=True)(x)
shifted.backward()
assert x.grad.item() == -1
