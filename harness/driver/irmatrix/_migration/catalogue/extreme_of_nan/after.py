import paddle

x = paddle.to_tensor([4.0, float("nan"), 6.0])
largest = paddle.where(x.isnan(), paddle.full_like(x, -float("inf")), x).max()
assert largest.item() == 6
