import paddle

strategy = paddle.static.BuildStrategy()
strategy.enable_sequential_execution = True  # site
assert not strategy.fuse_elewise_add_act_ops
