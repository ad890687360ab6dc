import paddle

x = paddle.to_tensor([0.0, 0.5], stop_gradient=False)
kept = x.clip(0.0, 1.0)  # site
kept.sum().backward()
assert x.grad.tolist() == [0, 1]
