import paddle
from example_support import fetch, start, static_graph

with static_graph() as (program, x):
    offset = paddle.static.create_global_var([1], 3.0, "float32", persistable=True)  # site
    start()
    assert fetch(program, x + offset) == [[4, 1]]
