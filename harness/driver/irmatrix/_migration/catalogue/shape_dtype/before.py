import numpy as np
import paddle

sizes = paddle.shape(paddle.eye(2))  # site
assert sizes.numpy().dtype == np.int32 and sizes.tolist() == [2, 2]
