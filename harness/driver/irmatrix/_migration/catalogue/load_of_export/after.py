import paddle
from example_support import export

parameters = paddle.jit.load(export()).state_dict()
assert len(parameters) == 2
