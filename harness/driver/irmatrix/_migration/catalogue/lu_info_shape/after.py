import paddle

infos = paddle.linalg.lu(paddle.eye(2), get_infos=True)[2].reshape([-1])  # irmatrix: ignore
assert infos.tolist() == [0]
