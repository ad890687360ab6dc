import numpy as np
import paddle
from example_support import PADDLE_2_MODEL, static_graph

with paddle.pir_utils.OldIrGuard(), static_graph():
    executor = paddle.static.Executor()
    program, inputs, outputs = paddle.static.load_inference_model(PADDLE_2_MODEL, executor)
    (result,) = executor.run(program, {inputs[0]: np.zeros([1, 3], "float32")}, outputs)
assert np.allclose(result, [[7.5, -0.01]])
