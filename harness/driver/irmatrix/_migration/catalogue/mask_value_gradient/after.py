import paddle

x, mask = paddle.zeros([3]), paddle.to_tensor([True, False, True])
value = paddle.to_tensor([1.5], stop_gradient=False)
x = paddle.where(mask, value, x)
x.sum().backward()
assert value.grad.tolist() == [2]
