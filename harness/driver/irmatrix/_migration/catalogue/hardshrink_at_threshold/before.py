import paddle

x = paddle.to_tensor([0.5, 2.0])
y = paddle.nn.functional.hardshrink(x)  # site
assert y.tolist() == [0, 2]
