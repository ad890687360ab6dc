import paddle
from example_support import static_graph

with static_graph() as (_, x):
    is_symbolic = isinstance(x, paddle.static.Variable)  # site
assert is_symbolic
