import paddle
from example_support import fetch, static_graph

strategy = paddle.static.ExecutionStrategy()  # site
strategy.num_threads = 2
with static_graph() as (program, x):
    assert fetch(program, -x) == [[-1, 2]]
