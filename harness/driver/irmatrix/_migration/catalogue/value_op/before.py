import paddle

paddle.enable_static()
x = paddle.static.data("x", [1, 2])
op = x.op  # site
assert "data" in str(op)
