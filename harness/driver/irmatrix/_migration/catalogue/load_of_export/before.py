import paddle
from example_support import export

parameters = paddle.load(export())  # site
assert len(parameters) == 2
