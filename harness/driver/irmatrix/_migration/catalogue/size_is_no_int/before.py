import paddle

count = paddle.eye(2).size  # site
assert type(count) is int and count == 4
