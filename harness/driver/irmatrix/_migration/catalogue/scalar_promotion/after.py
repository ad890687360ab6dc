import paddle

counts, factor = paddle.to_tensor([1, 3]), paddle.to_tensor(2.5)
scaled = counts * factor.astype(counts.dtype)
assert scaled.tolist() == [2, 6]
