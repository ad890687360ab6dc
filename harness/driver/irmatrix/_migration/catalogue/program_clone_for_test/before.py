import paddle.nn.functional as F
from example_support import fetch, static_graph

with static_graph() as (program, x):
    kept = F.dropout(x, 0.99)
    result = fetch(program.clone(for_test=True), kept)  # site
assert result == [[1, -2]]
