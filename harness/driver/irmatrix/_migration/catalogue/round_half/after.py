import paddle

unaffected = paddle.round(paddle.to_tensor(1.5))
x = paddle.to_tensor(-4.5)
rounded = paddle.sign(x) * paddle.floor(x.abs() + 0.5)
assert [unaffected.item(), rounded.item()] == [2, -5]
