import paddle

x = paddle.to_tensor([4.0, float("nan"), 6.0])
floored = paddle.maximum(x, paddle.full([3], 5.0))  # site
assert floored.tolist() == [5, 5, 6]
