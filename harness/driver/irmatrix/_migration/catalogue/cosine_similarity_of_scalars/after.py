import paddle

a, b = paddle.to_tensor(2.0), paddle.to_tensor(-3.0)
similarity = paddle.nn.functional.cosine_similarity(a.reshape([1]), b.reshape([1]), axis=0)
assert similarity.item() == -1
