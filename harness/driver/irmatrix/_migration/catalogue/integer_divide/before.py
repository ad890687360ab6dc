import paddle

half = paddle.to_tensor(9).divide(paddle.to_tensor(2))  # site
assert half.item() == 4
