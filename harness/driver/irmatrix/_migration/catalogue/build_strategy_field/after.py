import paddle

strategy = paddle.static.BuildStrategy()
assert not strategy.fuse_elewise_add_act_ops
