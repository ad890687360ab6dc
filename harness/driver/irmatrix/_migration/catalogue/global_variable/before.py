import paddle
from example_support import fetch, start, static_graph

with static_graph() as (program, x):
    offset = paddle.static.create_global_var([1], 3.0, "float32", persistable=True)  # site
    shifted = x + offset
    paddle.optimizer.SGD(0.1).minimize(paddle.nn.Linear(2, 1)(shifted).sum())
    start()
    assert fetch(program, shifted) == fetch(program, shifted) == [[4, 1]]
