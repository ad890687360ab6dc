import paddle

x = paddle.to_tensor([2.0, 2.0, 1.0], stop_gradient=False)
m = x.max().detach()
top = m + ((x - x.detach()) * (x == m).astype(x.dtype)).sum()
top.backward()
assert x.grad.tolist() == [1, 1, 0]
