import paddle

half = paddle.to_tensor(9).floor_divide(paddle.to_tensor(2))
assert half.item() == 4
