import numpy as np
import paddle
from example_support import ROW, start, static_graph

with static_graph():
    weight = paddle.static.create_parameter([1, 2], "float32")
    start()
    weight.set_value(ROW)  # site
    tensor = weight.get_value()
    assert np.array(tensor).tolist() == [[1, -2]]
