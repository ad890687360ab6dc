import paddle

unaffected = paddle.round(paddle.to_tensor(1.5))
x = paddle.to_tensor(-4.5)
rounded = paddle.round(x)  # site
assert [unaffected.item(), rounded.item()] == [2, -5]
