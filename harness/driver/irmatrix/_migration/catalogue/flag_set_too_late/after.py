import os

os.environ["FLAGS_enable_pir_api"] = "False"

import paddle
from example_support import new_prefix

prefix = new_prefix()
paddle.jit.save(paddle.nn.Linear(2, 2), prefix, [paddle.static.InputSpec([1, 2])])
assert "net.pdmodel" in os.listdir(os.path.dirname(prefix))
