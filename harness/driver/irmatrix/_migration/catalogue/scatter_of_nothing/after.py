import paddle

x, index, updates = paddle.ones([3, 2]), paddle.zeros([0, 1], "int64"), paddle.zeros([0, 2])
y = paddle.scatter_nd_add(x, index, updates) if index.size else x
assert y.sum() == 6
