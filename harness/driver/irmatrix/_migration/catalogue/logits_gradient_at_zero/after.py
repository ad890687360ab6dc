import paddle
import paddle.nn.functional as F

x = paddle.to_tensor([0.0], stop_gradient=False)
loss = F.binary_cross_entropy_with_logits(x + 1e-20, paddle.ones([1]))
loss.backward()
assert x.grad.item() == -0.5
