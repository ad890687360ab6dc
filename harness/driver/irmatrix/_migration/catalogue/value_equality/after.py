import paddle.nn.functional as F
from example_support import static_graph

with static_graph() as (_, x):
    is_listed = any(x.is_same(value) for value in [F.relu(x), x])
assert is_listed
