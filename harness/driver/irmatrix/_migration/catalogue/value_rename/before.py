import paddle.nn.functional as F
from example_support import static_graph

with static_graph() as (program, x):
    scores = F.relu(x)
    scores.name = "scores"  # site
    assert list(scores.shape) == [1, 2]
