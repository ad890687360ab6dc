import paddle.nn.functional as F
from example_support import fetch, static_graph

with static_graph() as (program, x):
    result = fetch(program, F.relu(x))
assert result == [[1, 0]]
