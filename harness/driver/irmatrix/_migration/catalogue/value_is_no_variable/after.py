import paddle

paddle.enable_static()
x = paddle.static.data("x", [1, 2])
is_symbolic = isinstance(x, (paddle.static.Variable, paddle.pir.Value))
assert is_symbolic
