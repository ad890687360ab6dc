import paddle

pixels = paddle.to_tensor(9)
patches = (pixels // 2).reshape([])
assert patches.tolist() == 4
