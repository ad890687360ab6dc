import paddle
from example_support import static_graph

with static_graph():
    words = paddle.static.data("words", [-1, 8, 2])
    joined = paddle.concat([words, words], 1)
    assert joined.shape[-1] == 2
