import paddle
from example_support import ROW, export, files_of, predict

predictor = paddle.inference.create_predictor(paddle.inference.Config(*files_of(export())))
predict(predictor, ROW)
output = predictor.get_output_handle("save_infer_model/scale_0.tmp_0")  # site
assert output.copy_to_cpu().shape == (1, 2)
