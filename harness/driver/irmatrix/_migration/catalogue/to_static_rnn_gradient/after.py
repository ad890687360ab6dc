import paddle

net = paddle.jit.to_static(paddle.nn.RNN(paddle.nn.SimpleRNNCell(3, 4)), full_graph=False)
x = paddle.ones([2, 5, 3])
x.stop_gradient = False
net(x)[0].sum().backward()
assert x.grad is not None
