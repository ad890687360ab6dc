import paddle


def largest(x):
    count = min(8, x.shape[0])  # site
    return paddle.topk(x, count)[0]


graph = paddle.jit.to_static(largest, [paddle.static.InputSpec([None])], full_graph=True)
assert graph(paddle.to_tensor([1.0, 5.0, 4.0])).tolist() == [5, 4, 1]
