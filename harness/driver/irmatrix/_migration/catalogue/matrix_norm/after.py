import paddle

length = paddle.norm(paddle.eye(4), "fro", (0, 1))
assert length.item() == 2
