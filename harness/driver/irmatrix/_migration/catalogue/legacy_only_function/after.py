import paddle
from example_support import static_graph

with paddle.pir_utils.OldIrGuard(), static_graph() as (_, x):
    result = paddle.static.nn.row_conv(x.reshape([1, 1, 2]), 1)
    assert result.shape[-1] == 2
