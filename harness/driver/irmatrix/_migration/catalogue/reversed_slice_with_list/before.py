import paddle

x = paddle.arange(27.0).reshape([3, 3, 3])
picked = x[::-1, [0, 1]]  # site
assert picked[:, 0, 0].tolist() == [18, 9, 0]
