import paddle
from example_support import ROW, export, files_of, predict

config = paddle.inference.Config(*files_of(export()))
config.lite_engine_enabled()  # site
assert predict(paddle.inference.create_predictor(config), ROW).shape == (1, 2)
