import paddle

x = paddle.to_tensor([2.0, 2.0, 1.0], stop_gradient=False)
top = x.max()  # site
top.backward()
assert x.grad.tolist() == [1, 1, 0]
