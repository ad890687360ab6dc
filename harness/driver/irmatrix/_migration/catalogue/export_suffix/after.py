from pathlib import Path

import paddle
from example_support import new_prefix

prefix = new_prefix()
paddle.jit.save(paddle.nn.Linear(2, 2), prefix, [paddle.static.InputSpec([1, 2])])
graph = Path(prefix + (".json" if paddle.framework.use_pir_api() else ".pdmodel")).read_bytes()
assert graph
