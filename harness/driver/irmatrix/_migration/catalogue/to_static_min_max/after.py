import paddle


def largest(x):
    count = 8 if 8 < x.shape[0] else x.shape[0]
    return paddle.topk(x, count)[0]


graph = paddle.jit.to_static(largest, [paddle.static.InputSpec([None])], full_graph=True)
assert graph(paddle.to_tensor([1.0, 5.0, 4.0])).tolist() == [5, 4, 1]
