import paddle

margin, floor = paddle.to_tensor([2.0, 5.0], stop_gradient=False), paddle.full([2], 2.0)
hinge = paddle.where(margin > floor, margin, floor)
hinge.sum().backward()
assert margin.grad.tolist() == [0, 1]
