import paddle

prices, counts = paddle.full([1], 2.5), paddle.full([1], 3, "int64")
total = prices * counts.astype(prices.dtype)
assert total.item() == 7.5
