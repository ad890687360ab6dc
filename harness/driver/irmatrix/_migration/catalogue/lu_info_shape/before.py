import paddle

infos = paddle.linalg.lu(paddle.eye(2), get_infos=True)[2]  # site
assert infos.tolist() == [0]
