"""jit.save and jit.load within one column, and the state dict that needs no IR at all."""

import os

import irmatrix
import numpy as np
import paddle
from convnet import IMAGES, ConvNet, expected_logits, jit_save, trained_eagerly
from graphs import assert_all_close, assert_close
from numpy.testing import assert_array_equal
from saved import SavingCase, load_as_a_new_process, run_with_jit_load


class Add(paddle.nn.Layer):
    def __init__(self, constant):
        super().__init__()
        self.constant = constant

    def forward(self, x):
        return x + paddle.assign(self.constant)


class JitSave(SavingCase):
    def setUp(self):
        super().setUp()
        jit_save(self.prefix)

    def test_files_follow_the_mode(self):
        pir = ["net.json", "net.pdiparams"]
        legacy = ["net.pdiparams", "net.pdiparams.info", "net.pdmodel"]
        self.assertEqual(self.saved_files(), pir if irmatrix.mode() == "pir" else legacy)

    def test_loaded_net_takes_any_batch_size(self):
        assert_close(run_with_jit_load(self.prefix, IMAGES), expected_logits())
        assert_close(run_with_jit_load(self.prefix, IMAGES[:1]), expected_logits()[:1])

    def test_loaded_net_has_gradients(self):
        gradients = []
        for net in paddle.jit.load(self.prefix), trained_eagerly():
            net.train()
            net(paddle.to_tensor(IMAGES)).mean().backward()
            weights = sorted(net.parameters(), key=lambda weight: weight.shape)
            gradients.append([weight.grad for weight in weights])
        assert_all_close(*gradients)

    def test_two_loaded_copies_share_no_weights(self):
        changed, kept = paddle.jit.load(self.prefix), paddle.jit.load(self.prefix)
        for weight in changed.parameters():
            weight.set_value(paddle.zeros_like(weight))
        assert_close(changed(paddle.to_tensor(IMAGES)), np.zeros((4, 3)))
        assert_close(kept(paddle.to_tensor(IMAGES)), expected_logits())

    def test_prefix_and_folder_together_are_refused(self):
        os.mkdir(self.prefix)
        with self.assertRaisesRegex(ValueError, "exist at the same time"):
            paddle.jit.load(self.prefix)

    def test_state_dict_has_the_layers_names(self):
        state = load_as_a_new_process(self.prefix)
        self.assertEqual(sorted(state), ["conv.bias", "conv.weight", "fc.bias", "fc.weight"])
        assert_close(state["fc.weight"], trained_eagerly().fc.weight)


class Ops(SavingCase):
    def saved_and_run(self, layer, x):
        paddle.jit.save(layer, self.prefix, [paddle.static.InputSpec(x.shape, x.dtype.name)])
        return run_with_jit_load(self.prefix, x)

    def check_constant(self, constant):
        assert_array_equal(self.saved_and_run(Add(constant), np.zeros_like(constant)), constant)

    def test_flatten(self):
        assert_close(self.saved_and_run(paddle.nn.Flatten(), IMAGES), IMAGES.reshape(4, 36))

    def test_nan_and_infinity(self):
        self.check_constant(np.array([np.nan, np.inf, -np.inf], "float32"))

    def test_int64_beyond_float64(self):
        self.check_constant(np.array([2**62 + 1], "int64"))


class StateDict(SavingCase):
    def test_round_trip(self):
        paddle.save(trained_eagerly().state_dict(), self.prefix + ".pdparams")
        net = ConvNet()
        net.set_state_dict(paddle.load(self.prefix + ".pdparams"))
        assert_close(net(paddle.to_tensor(IMAGES)), expected_logits())
