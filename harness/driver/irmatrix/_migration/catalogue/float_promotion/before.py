import numpy as np
import paddle

pixels, scale = paddle.ones([2]), np.array([2.0, 4.0])
scaled = pixels / scale  # site
assert scaled.dtype == paddle.float32
