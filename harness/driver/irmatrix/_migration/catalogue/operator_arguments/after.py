import paddle.nn.functional as F
from example_support import static_graph

with static_graph() as (program, x):
    F.relu(x)
    op = program.global_block().ops[-1]
    inputs = [value.name for value in op.operands_source()]
    outputs = op.results()
assert inputs == ["x"] and len(outputs) == 1
