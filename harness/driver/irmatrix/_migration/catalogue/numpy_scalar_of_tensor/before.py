import paddle

number = int(paddle.to_tensor([7]))  # site
assert number == 7
