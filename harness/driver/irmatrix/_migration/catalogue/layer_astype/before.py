import paddle

layer = paddle.nn.Linear(2, 2)
layer.astype("float64")  # site
assert layer.weight.dtype == paddle.float64
