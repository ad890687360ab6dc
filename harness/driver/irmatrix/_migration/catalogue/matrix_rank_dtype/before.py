import numpy as np
import paddle

rank = paddle.linalg.matrix_rank(paddle.eye(2))  # site
assert rank.numpy().dtype == np.int32 and rank.item() == 2
