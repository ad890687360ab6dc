import paddle
from example_support import fetch, static_graph

with static_graph() as (program, x):
    result = paddle.abs(x)
    assert fetch(program, result) == [[1, 2]]
