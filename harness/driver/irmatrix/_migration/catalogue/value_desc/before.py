import paddle

paddle.enable_static()
x = paddle.static.data("x", [1, 2])
shape = x.desc.shape()  # site
assert list(shape) == [1, 2]
