import os

import paddle
from example_support import new_prefix

layer, prefix = paddle.nn.Linear(2, 2), new_prefix()
paddle.jit.save(layer, prefix, [paddle.static.InputSpec([1, 2])])
assert os.path.exists(f"{prefix}.pdiparams")
