import paddle

x = paddle.zeros([0, 3])
x.stop_gradient = False
y = paddle.nn.functional.relu(x if x.size else x.detach())
y.backward()
assert x.grad is None
