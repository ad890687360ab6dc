import paddle

export = paddle.jit.save
assert callable(export)
