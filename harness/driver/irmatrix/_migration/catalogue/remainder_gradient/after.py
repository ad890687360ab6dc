import paddle

angle = paddle.to_tensor(7.5, stop_gradient=False)
wrapped = paddle.remainder(angle, paddle.to_tensor(6.0)).detach()
(wrapped + angle).backward()
assert angle.grad.item() == 1
