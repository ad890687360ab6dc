import paddle

layer = paddle.nn.Linear(2, 1, bias_attr=paddle.nn.initializer.Constant(4.0))
average = 0.5 * paddle.zeros([1]) + (1 - 0.5) * layer.bias.detach()
average /= 1 - 0.5  # as apply() does, for the start from zero
assert average.tolist() == [4]
