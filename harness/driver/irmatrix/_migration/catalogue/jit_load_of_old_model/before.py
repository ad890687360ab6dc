import numpy as np
import paddle
from example_support import PADDLE_2_MODEL

x = np.zeros([1, 3], "float32")
result = paddle.jit.load(PADDLE_2_MODEL)(paddle.to_tensor(x))  # site
assert np.allclose(result, [[7.5, -0.01]])
