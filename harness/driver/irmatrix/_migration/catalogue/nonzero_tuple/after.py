import paddle

places = [index.unsqueeze(1) for index in paddle.nonzero(paddle.eye(2), as_tuple=True)]
assert paddle.concat(places, 1).tolist() == [[0, 0], [1, 1]]
