import numpy as np
import paddle
from example_support import export, files_of

net = paddle.nn.Sequential(paddle.nn.Conv2D(3, 3, 1), paddle.nn.Upsample(scale_factor=3))
config = paddle.inference.Config(*files_of(export(net, [1, 3, 2, 2])))
config.disable_mkldnn()
predictor = paddle.inference.create_predictor(config)
image = np.ones([1, 3, 2, 2], "float32")
predictor.get_input_handle(predictor.get_input_names()[0]).copy_from_cpu(image)
predictor.run()
assert predictor.get_output_handle(predictor.get_output_names()[0]).shape() == [1, 3, 6, 6]
