import paddle

scores = paddle.zeros([3])
masked = scores.astype("float32").clone()
masked[1] = -9.0
assert scores.tolist() == [0, 0, 0]
