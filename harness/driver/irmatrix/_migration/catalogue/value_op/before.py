import paddle.nn.functional as F
from example_support import static_graph

with static_graph() as (_, x):
    op = F.relu(x).op  # site
    assert "relu" in str(op)
