import paddle


def shift(x):
    result = x + 1
    return result


x = paddle.to_tensor([1.0], stop_gradient=False)
shifted = paddle.jit.to_static(shift, full_graph=True)(x)
shifted.register_hook(lambda gradient: -gradient)
shifted.backward()
assert x.grad.item() == -1
