import paddle

degrees = paddle.to_tensor([0, 90]).to_sparse_coo(1)
angles = paddle.sparse.deg2rad(degrees)  # site
assert round(angles.to_dense().sum().item(), 2) == 1.57
