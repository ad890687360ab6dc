import paddle.nn.functional as F
from example_support import static_graph

with static_graph() as (program, x):
    F.softmax(x, axis=0)
    axis = program.global_block().ops[-1].attr("axis")  # site
assert axis == 0
