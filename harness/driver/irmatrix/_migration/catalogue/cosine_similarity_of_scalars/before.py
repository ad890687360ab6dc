import paddle

a, b = paddle.to_tensor(2.0), paddle.to_tensor(-3.0)
similarity = paddle.nn.functional.cosine_similarity(a, b, axis=0)  # site
assert similarity.item() == -1
