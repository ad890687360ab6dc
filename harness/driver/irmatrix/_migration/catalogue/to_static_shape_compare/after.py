import paddle


def add(x, y):
    if paddle.in_dynamic_mode() and x.shape != y.shape:
        raise ValueError("other shapes")
    return x + y


rows = paddle.static.InputSpec([None, 2])
graph = paddle.jit.to_static(add, input_spec=[rows, rows], full_graph=True)
assert graph(paddle.ones([3, 2]), paddle.ones([3, 2])).sum().item() == 12
