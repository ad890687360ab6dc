import paddle
from example_support import fetch, static_graph

with static_graph() as (program, x):
    x.stop_gradient = False
    rest = x % 3  # site
    (gradient,) = paddle.static.gradients([(rest + x).mean()], [x])
    assert fetch(program, gradient) == [[0.5, 0.5]]
