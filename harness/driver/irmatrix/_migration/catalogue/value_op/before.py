import paddle

paddle.enable_static()
x = paddle.exp(paddle.static.data("x", [1, 2]))
op = x.op  # site
assert "exp" in str(op)
