import paddle

norm = paddle.nn.GroupNorm(1, 2, bias_attr=False)  # site
assert list(norm.state_dict()) == ["weight", "bias"]
