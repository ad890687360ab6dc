import paddle
from example_support import fetch, start, static_graph

with static_graph() as (program, x):
    fixed = paddle.ParamAttr(initializer=paddle.nn.initializer.Constant(3.0), trainable=False)
    offset = paddle.static.create_parameter([1], "float32", attr=fixed)
    shifted = x + offset
    paddle.optimizer.SGD(0.1).minimize(paddle.nn.Linear(2, 1)(shifted).sum())
    start()
    assert fetch(program, shifted) == fetch(program, shifted) == [[4, 1]]
