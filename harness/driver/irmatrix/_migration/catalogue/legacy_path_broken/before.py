import glob

import paddle
from example_support import export


class Halfway(paddle.nn.Layer):
    def forward(self, x):
        return paddle.lerp(x, x + 1, 0.5)  # site


prefix = export(Halfway())
assert glob.glob(f"{prefix}.*")
