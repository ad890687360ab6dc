import paddle

places = paddle.where(paddle.arange(3) > 0)[0]  # site
assert places.tolist() == [[1], [2]]
