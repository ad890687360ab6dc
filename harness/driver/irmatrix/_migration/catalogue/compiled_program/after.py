import paddle
import paddle.nn.functional as F
from example_support import fetch, static_graph

with static_graph() as (program, x):
    result = F.relu(x)
    assert fetch(program, result) == [[1, 0]]
