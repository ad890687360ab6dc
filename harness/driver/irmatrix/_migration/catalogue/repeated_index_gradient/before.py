import paddle

x = paddle.to_tensor([1.0, 2.0], stop_gradient=False)
table, places = paddle.zeros([2]), paddle.to_tensor([0, 0])
table[places] = x  # site
table.sum().backward()
assert x.grad.tolist() == [1, 1]
