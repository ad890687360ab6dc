import os
import subprocess
import sys

import numpy as np
import paddle
from support import ROW, configure, export, export_with_paddle_2, feed, output_of, static_graph


def test_export_suffix(tmp_path):
    with open(export(tmp_path) + ".pdmodel", "rb") as graph:  # site
        assert graph.read()


def test_export_suffix_cured(tmp_path):
    with open(export(tmp_path) + ".json", "rb") as graph:
        assert graph.read()


def test_flag_set_too_late(tmp_path):
    os.environ["FLAGS_enable_pir_api"] = "False"  # site
    export(tmp_path)
    assert "net.pdmodel" in os.listdir(tmp_path)


def test_flag_set_too_late_cured(tmp_path):
    command = [sys.executable, "-c", f"import support; support.export({str(tmp_path)!r})"]
    subprocess.run(command, env={**os.environ, "FLAGS_enable_pir_api": "False"}, check=True)
    assert "net.pdmodel" in os.listdir(tmp_path)


def test_load_of_export(tmp_path):
    assert len(paddle.load(export(tmp_path))) == 2  # site


def test_load_of_export_cured(tmp_path):
    assert len(paddle.jit.load(export(tmp_path)).state_dict()) == 2


def test_jit_load_of_old_model(tmp_path):
    net = paddle.jit.load(export_with_paddle_2(tmp_path))  # site
    assert net(paddle.to_tensor(ROW)).shape == [1, 2]


def test_jit_load_of_old_model_cured(tmp_path):
    config = configure(export_with_paddle_2(tmp_path), ".pdmodel")
    predictor = paddle.inference.create_predictor(config)
    feed(predictor, ROW).run()
    assert output_of(predictor).size


def test_inference_load_of_old_model(tmp_path):
    prefix = export_with_paddle_2(tmp_path)
    with static_graph():
        assert paddle.static.load_inference_model(prefix, paddle.static.Executor())[1]  # site


def test_inference_load_of_old_model_cured(tmp_path):
    prefix = export_with_paddle_2(tmp_path)
    with paddle.pir_utils.OldIrGuard(), static_graph():
        executor = paddle.static.Executor()
        program, (name,), outputs = paddle.static.load_inference_model(prefix, executor)
        assert executor.run(program, {name: ROW}, outputs)[0].shape == (1, 2)


def test_export_output_names(tmp_path):
    predictor = paddle.inference.create_predictor(configure(export(tmp_path)))
    assert "save_infer_model/scale_0.tmp_0" in predictor.get_output_names()  # site


def test_export_output_names_cured(tmp_path):
    predictor = feed(paddle.inference.create_predictor(configure(export(tmp_path))), ROW)
    predictor.run()
    assert output_of(predictor).shape == (1, 2)


IMAGE = np.ones([1, 3, 2, 2], "float32")


def enlarging(folder):
    net = paddle.nn.Sequential(paddle.nn.Conv2D(3, 3, 1), paddle.nn.Upsample(scale_factor=3))
    return configure(export(folder, net, IMAGE.shape))


def test_onednn_interpolation(tmp_path):
    predictor = paddle.inference.create_predictor(enlarging(tmp_path))
    feed(predictor, IMAGE).run()  # site
    assert output_of(predictor).size


def test_onednn_interpolation_cured(tmp_path):
    config = enlarging(tmp_path)
    config.disable_mkldnn()
    predictor = paddle.inference.create_predictor(config)
    feed(predictor, IMAGE).run()
    assert output_of(predictor).size


class Bounded(paddle.nn.Linear):
    def forward(self, x):
        return paddle.nn.functional.linear(x, self.weight, self.bias).tanh().abs()


def bounded(folder):
    return configure(export(folder, Bounded(2, 2, paddle.nn.initializer.Constant(5.0))))


def test_onednn_wrong_result(tmp_path):
    predictor = paddle.inference.create_predictor(bounded(tmp_path))  # site
    feed(predictor, ROW).run()
    assert output_of(predictor).max() <= 1


def test_onednn_wrong_result_cured(tmp_path):
    config = bounded(tmp_path)
    config.disable_mkldnn()
    predictor = paddle.inference.create_predictor(config)
    feed(predictor, ROW).run()
    assert output_of(predictor).max() <= 1
