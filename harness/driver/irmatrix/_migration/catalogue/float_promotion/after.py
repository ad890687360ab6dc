import numpy as np
import paddle

pixels, scale = paddle.ones([2]), np.array([2.0, 4.0])
scaled = pixels / scale.astype("float32")
assert scaled.dtype == paddle.float32
