import paddle

places = paddle.where(paddle.arange(3) > 0)[0].unsqueeze(1)
assert places.tolist() == [[1], [2]]
