import paddle

count = int(paddle.eye(2).size)
assert type(count) is int and count == 4
