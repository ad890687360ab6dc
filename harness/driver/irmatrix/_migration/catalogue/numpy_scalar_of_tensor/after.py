import paddle

number = int(paddle.to_tensor([7]).item())
assert number == 7
