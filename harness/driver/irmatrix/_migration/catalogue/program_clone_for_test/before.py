import paddle
import paddle.nn.functional as F
from example_support import fetch

paddle.enable_static()
kept = F.dropout(paddle.static.data("x", [1, 2]), 0.99)
program = paddle.static.default_main_program()
result = fetch(program.clone(for_test=True), kept)  # site
assert result == [[1, -2]]
