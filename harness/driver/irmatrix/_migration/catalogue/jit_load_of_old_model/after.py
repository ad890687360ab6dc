import numpy as np
import paddle
from example_support import PADDLE_2_MODEL, files_of, predict

x = np.zeros([1, 3], "float32")
config = paddle.inference.Config(*files_of(PADDLE_2_MODEL))
result = predict(paddle.inference.create_predictor(config), x)
assert np.allclose(result, [[7.5, -0.01]])
