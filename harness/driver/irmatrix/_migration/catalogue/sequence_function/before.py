import paddle
from example_support import static_graph

with static_graph():
    words = paddle.static.data("words", [-1, 2], lod_level=1)
    joined = paddle.static.nn.sequence_concat([words, words])  # site
    assert joined.shape[-1] == 2
