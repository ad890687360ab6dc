import paddle

strategy = paddle.static.BuildStrategy()
if paddle.__version__ < "3":
    strategy.enable_sequential_execution = True
assert not strategy.fuse_elewise_add_act_ops
