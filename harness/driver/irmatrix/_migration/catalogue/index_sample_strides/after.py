import paddle

x, index = paddle.eye(2), paddle.to_tensor([[0, 0], [1, 1]]).transpose([1, 0])
picked = paddle.index_sample(x, index.as_strided(index.shape, [index.shape[1], 1]))
assert picked.tolist() == [[1, 1], [1, 1]]
