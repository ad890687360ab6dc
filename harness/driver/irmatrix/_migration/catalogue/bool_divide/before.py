import paddle

hits, tries = paddle.to_tensor([True, False]), paddle.to_tensor([True, True])
rate = hits / tries  # site
assert rate.dtype == paddle.float32
