import paddle

norm = paddle.nn.BatchNorm(2, is_test=False)
assert abs(norm(paddle.rand([8, 2]) + 5).mean().item()) < 0.01
