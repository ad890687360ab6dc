import paddle

export = paddle.jit.api.TracedLayer.trace  # site
assert callable(export)
