import paddle

paddle.enable_static()
x = paddle.exp(paddle.static.data("x", [1, 2]))
op = x.get_defining_op()
assert "exp" in str(op)
