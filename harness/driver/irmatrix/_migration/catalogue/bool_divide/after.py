import paddle

hits, tries = paddle.to_tensor([True, False]), paddle.to_tensor([True, True])
rate = hits.astype("float32") / tries.astype("float32")
assert rate.dtype == paddle.float32
