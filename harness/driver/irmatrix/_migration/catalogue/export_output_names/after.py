import paddle
from example_support import ROW, export, files_of, predict

predictor = paddle.inference.create_predictor(paddle.inference.Config(*files_of(export())))
predict(predictor, ROW)
output = predictor.get_output_handle(predictor.get_output_names()[0])
assert output.copy_to_cpu().shape == (1, 2)
