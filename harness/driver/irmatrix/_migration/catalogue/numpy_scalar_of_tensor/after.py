import paddle

number = paddle.to_tensor([7]).item()
assert number == 7
