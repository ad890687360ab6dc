import paddle.nn.functional as F
from example_support import static_graph

with static_graph() as (program, x):
    F.relu(x)
    op = program.global_block().ops[-1]
    kind = op.type if hasattr(op, "type") else op.name().split(".")[-1]
assert kind == "relu"
