import paddle.nn.functional as F
from example_support import static_graph

with static_graph() as (program, x):
    F.relu(x)
    op = program.global_block().ops[-1]
    inputs = op.input_arg_names  # site
    outputs = op.output_arg_names
assert inputs == ["x"] and len(outputs) == 1
