import paddle

places = tuple(paddle.unbind(paddle.nonzero(paddle.arange(3) > 0).unsqueeze(2), 1))[0]
assert places.tolist() == [[1], [2]]
