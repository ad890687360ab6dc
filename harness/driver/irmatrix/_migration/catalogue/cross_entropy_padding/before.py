import paddle
import paddle.nn.functional as F

scores, labels = paddle.zeros([3, 4]), paddle.to_tensor([2, -100, -100])
loss = F.cross_entropy(scores, labels)  # site
assert round(loss.exp().item()) == 4
