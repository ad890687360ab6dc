import paddle

norm = paddle.nn.GroupNorm(1, 2, bias_attr=paddle.ParamAttr(trainable=False))
assert list(norm.state_dict()) == ["weight", "bias"]
