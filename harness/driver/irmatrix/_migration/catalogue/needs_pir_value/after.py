import glob

import paddle
from example_support import export


class Square(paddle.nn.Layer):
    def forward(self, x):
        return paddle.matmul(x, x)


with paddle.pir_utils.IrGuard():
    paddle.disable_static()
    prefix = export(Square(), [2, 2])
assert glob.glob(f"{prefix}.*")
