"""A net trained in a static graph and saved for inference, against the same net trained eagerly."""

import os

import irmatrix
import paddle
from convnet import IMAGES, ConvNet, expected_logits, train_statically, trained_eagerly
from graphs import assert_close, static_graph
from numpy.testing import assert_equal
from saved import (
    SavingCase,
    load_as_a_new_process,
    run_with_executor,
    run_with_jit_load,
    run_with_predictor,
)


def suffix():
    return ".json" if irmatrix.mode() == "pir" else ".pdmodel"


def train_and_save(executor, prefix):
    """Gives the parameters."""
    net, images, logits = train_statically(executor)
    paddle.static.save_inference_model(prefix, [images], [logits], executor)
    return net.parameters()


def assert_trained(state):
    expected = {weight.name: weight for weight in trained_eagerly().parameters()}
    assert_equal(sorted(state), sorted(expected))
    for name, weight in expected.items():
        assert_close(state[name], weight)


class TrainedCase(SavingCase):
    def setUp(self):
        super().setUp()
        with static_graph() as executor:
            train_and_save(executor, self.prefix)


class Running(TrainedCase):
    def test_suffix_follows_the_mode(self):
        self.assertEqual(self.saved_files(), sorted(["net" + suffix(), "net.pdiparams"]))

    def test_executor(self):
        logits = run_with_executor(self.prefix, IMAGES)
        assert_close(logits, expected_logits())
        irmatrix.same("logits", logits, atol=1e-6)

    def test_predictor(self):
        assert_close(run_with_predictor(self.prefix, IMAGES), expected_logits())

    def test_jit_load(self):
        assert_close(run_with_jit_load(self.prefix, IMAGES), expected_logits())

    def test_state_dict_of_the_loaded_program(self):
        with static_graph() as executor:
            program, _, _ = paddle.static.load_inference_model(self.prefix, executor)
            state = program.state_dict("all", paddle.static.global_scope())
        assert_trained(state)


class StateDictByPrefix(TrainedCase):
    def test_default_names(self):
        assert_trained(load_as_a_new_process(self.prefix))

    def test_file_names_are_ignored_with_a_warning(self):
        with self.assertWarnsRegex(UserWarning, "does not take effect"):
            state = load_as_a_new_process(self.prefix, model_filename="a", params_filename="b")
        assert_trained(state)

    def test_prefix_and_folder_together_are_refused(self):
        os.mkdir(self.prefix)
        with self.assertRaisesRegex(ValueError, "exist at the same time"):
            paddle.load(self.prefix)


class StateDictInStaticMode(TrainedCase):
    """Only in static mode does paddle.load look for the suffix of PIR."""

    def test_default_names(self):
        with static_graph():
            state = paddle.load(self.prefix)
        assert_trained(state)

    def test_prefix_and_folder_together_are_refused(self):
        os.mkdir(self.prefix)
        with static_graph(), self.assertRaisesRegex(ValueError, "exist at the same time"):
            paddle.load(self.prefix)


class UniquifiedNames(TrainedCase):
    """Loading a model a second time gives its parameters new names, such as conv2d_0.w_1."""

    def test_paddle_load_maps_them_back(self):
        paddle.load(self.prefix)
        assert_trained(paddle.load(self.prefix))

    def test_those_of_jit_load_map_back_by_their_stems(self):
        originals = [weight.name for weight in ConvNet().parameters()]
        first, second = (paddle.jit.load(self.prefix).parameters() for _ in range(2))
        self.assertFalse({weight.name for weight in first} & {weight.name for weight in second})
        by_stem = {weight.name.rstrip("_0123456789"): weight for weight in second}
        assert_trained({name: by_stem[name.rstrip("_0123456789")] for name in originals})


class StateDictByFolder(SavingCase):
    """The older layout: __model__ and a file for each parameter, unless other names are given."""

    def load(self, folder, **names):
        return load_as_a_new_process(folder, **names)

    def check(self, **names):
        folder = self.folder / "exported"
        with static_graph() as executor:
            weights = train_and_save(executor, self.prefix)
            filename = names.get("params_filename")
            paddle.static.save_vars(executor, str(folder), vars=weights, filename=filename)
        os.rename(self.prefix + suffix(), folder / names.get("model_filename", "__model__"))
        assert_trained(self.load(folder, **names))

    def test_default_names(self):
        self.check()

    def test_model_filename(self):
        self.check(model_filename="graph" + suffix())

    def test_params_filename(self):
        self.check(params_filename="weights")

    def test_both_filenames(self):
        self.check(model_filename="graph" + suffix(), params_filename="weights")


class StateDictByFolderInStaticMode(StateDictByFolder):
    def load(self, folder, **names):
        with static_graph():
            return paddle.load(str(folder), **names)
