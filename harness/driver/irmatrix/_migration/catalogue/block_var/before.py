import paddle
from example_support import static_graph

with static_graph() as (program, _):
    paddle.static.create_parameter([3], "float32", "w")
    weight = program.global_block().var("w")  # site
    assert list(weight.shape) == [3]
