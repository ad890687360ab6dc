from example_support import static_graph

with static_graph() as (_, x):
    shape = x.shape
assert list(shape) == [1, 2]
