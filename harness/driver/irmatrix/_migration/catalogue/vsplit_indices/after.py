import paddle

parts = paddle.split(paddle.eye(5), [2, 3])
assert [len(part) for part in parts] == [2, 3]
