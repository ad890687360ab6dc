import paddle

x = paddle.to_tensor([4.0, float("nan"), 6.0])
largest = x.max()  # site
assert largest.item() == 6
