import paddle
from example_support import fetch, start, static_graph

with static_graph() as (program, x):
    three = paddle.nn.initializer.Constant(3.0)
    offset = paddle.static.create_parameter([1], "float32", default_initializer=three)
    start()
    assert fetch(program, x + offset) == [[4, 1]]
