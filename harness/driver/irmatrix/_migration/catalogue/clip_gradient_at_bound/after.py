import paddle

x = paddle.to_tensor([0.0, 0.5], stop_gradient=False)
kept = paddle.where((x > 0.0) & (x < 1.0), x, x.clip(0.0, 1.0).detach())
kept.sum().backward()
assert x.grad.tolist() == [0, 1]
