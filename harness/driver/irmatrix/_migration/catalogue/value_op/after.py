import paddle.nn.functional as F
from example_support import static_graph

with static_graph() as (_, x):
    op = F.relu(x).get_defining_op()
    assert "relu" in str(op)
