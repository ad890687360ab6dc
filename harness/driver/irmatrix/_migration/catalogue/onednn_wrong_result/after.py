import numpy as np
import paddle
import paddle.nn.functional as F
from example_support import ROW, export, files_of, predict


class Bounded(paddle.nn.Linear):
    def forward(self, x):
        return F.linear(x, self.weight, self.bias).tanh().abs()


net = Bounded(2, 2, paddle.nn.initializer.Constant(5.0))
config = paddle.inference.Config(*files_of(export(net)))
config.disable_mkldnn()
predictor = paddle.inference.create_predictor(config)
assert np.allclose(predict(predictor, ROW), np.tanh(5))
