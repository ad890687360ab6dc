import paddle

parts = paddle.vsplit(paddle.eye(5), [2, 3])  # site
assert [len(part) for part in parts] == [2, 3]
