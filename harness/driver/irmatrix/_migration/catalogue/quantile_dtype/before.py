import numpy as np
import paddle

median = paddle.quantile(paddle.eye(2), 0.5)  # site
assert median.numpy().dtype == np.float64 and median.item() == 0.5
