import paddle
from example_support import static_graph

with static_graph() as (_, x):
    image = x.reshape([1, 1, 1, 2])
    features = paddle.static.nn.conv2d(image, 3, 1)  # site
    assert list(features.shape) == [1, 3, 1, 2]
