import glob

import paddle
from example_support import export


class Halfway(paddle.nn.Layer):
    def forward(self, x):
        return paddle.lerp(x, x + 1, 0.5)


with paddle.pir_utils.IrGuard():
    paddle.disable_static()
    prefix = export(Halfway())
assert glob.glob(f"{prefix}.*")
