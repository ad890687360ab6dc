import os

import paddle
from example_support import ROW, new_prefix

layer, prefix = paddle.nn.Linear(2, 2), new_prefix()
_, traced = paddle.jit.api.TracedLayer.trace(layer, [paddle.to_tensor(ROW)])  # site
traced.save_inference_model(prefix)
assert os.path.exists(f"{prefix}.pdiparams")
