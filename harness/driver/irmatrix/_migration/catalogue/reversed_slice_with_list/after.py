import paddle

x = paddle.arange(27.0).reshape([3, 3, 3])
picked = x.flip(0)[:, [0, 1]]
assert picked[:, 0, 0].tolist() == [18, 9, 0]
