import paddle


def add(x, y):
    if x.shape != y.shape:  # site
        raise ValueError("other shapes")
    return x + y


rows = paddle.static.InputSpec([None, 2])
graph = paddle.jit.to_static(add, input_spec=[rows, rows], full_graph=True)
assert graph(paddle.ones([3, 2]), paddle.ones([3, 2])).sum().item() == 12
