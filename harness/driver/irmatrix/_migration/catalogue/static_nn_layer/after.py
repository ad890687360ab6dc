import numpy as np
import paddle
from example_support import fetch, start, static_graph

with static_graph() as (program, x):
    image = x.reshape([1, 1, 1, 2])
    layer = paddle.nn.BatchNorm2D(1)
    layer.eval()
    normal = layer(image)
    start()
    assert np.allclose(fetch(program, normal.flatten()), [1, -2], atol=1e-3)
