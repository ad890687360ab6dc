import paddle
import paddle.nn.functional as F

scores, labels = paddle.zeros([3, 4]), paddle.to_tensor([2, -100, -100])
loss = F.cross_entropy(scores, labels, reduction="sum") / (labels != -100).astype(
    "float32"
).sum().clip(1)
assert round(loss.exp().item()) == 4
