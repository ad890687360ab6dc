import paddle
from example_support import fetch, static_graph

with static_graph() as (program, x):
    assert fetch(program, -x) == [[-1, 2]]
