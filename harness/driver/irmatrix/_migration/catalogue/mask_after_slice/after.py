import paddle

x, is_left = paddle.zeros([2, 2]), paddle.to_tensor([True, False])
x[:, is_left] = paddle.full([], 1.0, x.dtype)
assert x.tolist() == [[1, 0], [1, 0]]
