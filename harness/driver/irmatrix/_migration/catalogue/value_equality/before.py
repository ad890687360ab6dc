import paddle.nn.functional as F
from example_support import static_graph

with static_graph() as (_, x):
    is_listed = x in [F.relu(x), x]  # site
assert is_listed
