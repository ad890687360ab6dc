import paddle

length = paddle.norm(paddle.eye(4), 2, (0, 1))  # site
assert length.item() == 2
