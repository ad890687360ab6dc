import paddle
import paddle.nn.functional as F

image = paddle.rand([1, 2, 7, 7])
pooled, _ = F.max_pool2d(image, 3, return_mask=True, ceil_mode=False)
assert list(pooled.shape) == [1, 2, 2, 2]
