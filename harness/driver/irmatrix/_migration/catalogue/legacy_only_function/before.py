import paddle
from example_support import static_graph

with static_graph() as (_, x):
    result = paddle.static.nn.row_conv(x.reshape([1, 1, 2]), 1)  # site
    assert result.shape[-1] == 2
