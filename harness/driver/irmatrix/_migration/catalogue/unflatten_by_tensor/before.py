import paddle
from example_support import fetch, static_graph

with static_graph() as (program, x):
    y = paddle.unflatten(x, 0, paddle.full([2], 1, "int32"))  # site
    assert fetch(program, y) == [[[1, -2]]]
