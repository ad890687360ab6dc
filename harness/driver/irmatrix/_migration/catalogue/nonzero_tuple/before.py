import paddle

places = paddle.nonzero(paddle.eye(2), as_tuple=True)  # site
assert paddle.concat(places, 1).tolist() == [[0, 0], [1, 1]]
