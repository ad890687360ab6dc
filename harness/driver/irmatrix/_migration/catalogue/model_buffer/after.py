from pathlib import Path

import paddle
from example_support import ROW, export, files_of, predict

files = files_of(export())
graph, weights = (Path(file).read_bytes() for file in files)
config = paddle.inference.Config()
config.set_model(*files)
assert predict(paddle.inference.create_predictor(config), ROW).shape == (1, 2)
