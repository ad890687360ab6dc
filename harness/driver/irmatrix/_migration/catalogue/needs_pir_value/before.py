import glob

import paddle
from example_support import export


class Square(paddle.nn.Layer):
    def forward(self, x):
        return paddle.matmul(x, x)  # site


prefix = export(Square(), [2, 2])
assert glob.glob(f"{prefix}.*")
