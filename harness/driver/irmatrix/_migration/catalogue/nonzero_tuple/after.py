import paddle

places = tuple(paddle.unbind(paddle.nonzero(paddle.eye(2)).unsqueeze(2), 1))
assert paddle.concat(places, 1).tolist() == [[0, 0], [1, 1]]
