import paddle
import paddle.nn.functional as F
from example_support import ROW, static_graph

with static_graph() as (program, x):
    F.relu(x)
    (result,) = paddle.static.Executor().run(program, {"x": ROW}, [x])
assert result.tolist() == [[1, -2]]
