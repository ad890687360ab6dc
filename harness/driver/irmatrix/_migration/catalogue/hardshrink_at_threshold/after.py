import paddle

x = paddle.to_tensor([0.5, 2.0])
y = x * (x.abs() > 0.5).astype(x.dtype)
assert y.tolist() == [0, 2]
