import numpy as np
import paddle

clipped = paddle.arange(4).clip(0, 2.0).astype("int64")
assert clipped.numpy().dtype == np.int64 and clipped.tolist() == [0, 1, 2, 2]
