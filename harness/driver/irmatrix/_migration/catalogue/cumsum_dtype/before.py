import numpy as np
import paddle

offsets = paddle.arange(3, dtype="int32").cumsum()  # site
assert offsets.numpy().dtype == np.int32 and offsets.tolist() == [0, 1, 3]
