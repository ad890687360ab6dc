import paddle

layer = paddle.nn.Linear(2, 2)
layer.to(dtype="float64")
assert layer.weight.dtype == paddle.float64
