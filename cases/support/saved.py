"""Where a case saves a model, and Paddle's three ways to run one."""

import tempfile
import unittest
from pathlib import Path

import paddle
from graphs import static_graph


class SavingCase(unittest.TestCase):
    """The columns of a file run at the same time, so each case saves into a folder of its own."""

    def setUp(self):
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)
        self.prefix = str(self.folder / "net")

    def saved_files(self):
        return sorted(path.name for path in self.folder.iterdir())


def load_as_a_new_process(path, **file_names):
    """paddle.load with fresh name counters, so that no case depends on the cases before it."""
    with paddle.utils.unique_name.guard():
        return paddle.load(str(path), **file_names)


def run_with_jit_load(prefix, x):
    return paddle.jit.load(prefix)(paddle.to_tensor(x)).numpy()


def run_with_executor(prefix, x):
    with static_graph() as executor:
        program, (name,), outputs = paddle.static.load_inference_model(prefix, executor)
        return executor.run(program, feed={name: x}, fetch_list=outputs)[0]


def create_predictor(prefix):
    model = prefix + (".json" if Path(prefix + ".json").exists() else ".pdmodel")
    config = paddle.inference.Config(model, prefix + ".pdiparams")
    config.disable_glog_info()
    return paddle.inference.create_predictor(config)


def predict(predictor, x):
    predictor.get_input_handle(predictor.get_input_names()[0]).copy_from_cpu(x)
    predictor.run()
    return predictor.get_output_handle(predictor.get_output_names()[0]).copy_to_cpu()


def run_with_predictor(prefix, x):
    return predict(create_predictor(prefix), x)
