import numpy as np
import paddle

sizes = paddle.shape(paddle.eye(2)).astype("int32")
assert sizes.numpy().dtype == np.int32 and sizes.tolist() == [2, 2]
