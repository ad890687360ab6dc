import numpy as np
import paddle
from example_support import ROW, start, static_graph

with static_graph():
    weight = paddle.static.create_parameter([1, 2], "float32")
    start()
    tensor = paddle.static.global_scope().find_var(weight.name).get_tensor()
    tensor.set(ROW, paddle.CPUPlace())
    assert np.array(tensor).tolist() == [[1, -2]]
