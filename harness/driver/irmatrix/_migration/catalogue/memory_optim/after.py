import paddle
from example_support import ROW, export, files_of, predict

config = paddle.inference.Config(*files_of(export()))
if not paddle.framework.use_pir_api():
    config.enable_memory_optim()
assert predict(paddle.inference.create_predictor(config), ROW).shape == (1, 2)
