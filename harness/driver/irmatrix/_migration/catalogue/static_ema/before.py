import numpy as np
import paddle
from example_support import fetch, start, static_graph

with static_graph() as (program, x):
    layer = paddle.nn.Linear(2, 1, bias_attr=paddle.nn.initializer.Constant(4.0))
    paddle.optimizer.SGD(0.0).minimize(layer(x).mean())
    averages = paddle.static.ExponentialMovingAverage(0.5)  # site
    averages.update()
    start()
    fetch(program, x)
    with averages.apply(paddle.static.Executor()):
        average = np.array(layer.bias.get_value())
assert average.tolist() == [4]
