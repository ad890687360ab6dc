import paddle

length = paddle.linalg.vector_norm(paddle.eye(4), 2, (0, 1))
assert length.item() == 2
