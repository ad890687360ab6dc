import paddle

pairs = paddle.ones([3, 4])[:, ::2]
numbers = paddle.as_complex(pairs)  # site
assert numbers.tolist() == [1 + 1j] * 3
