import paddle

norm = paddle.nn.BatchNorm(2, is_test=True)
assert abs(norm(paddle.rand([8, 2]) + 5).mean().item()) < 0.01
