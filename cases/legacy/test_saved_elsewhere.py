"""A net saved in one mode or version, and loaded in the cell's own."""

import irmatrix
import paddle
from convnet import IMAGES, ConvNet, expected_logits, jit_save, trained_eagerly
from graphs import assert_close
from saved import SavingCase, run_with_executor, run_with_jit_load, run_with_predictor


def save_state_dict(path):
    paddle.save(trained_eagerly().state_dict(), path)


class Loaders:
    """A class that mixes this in says in `saver` which column saves."""

    def check(self, run):
        irmatrix.run_in(jit_save, self.prefix, **self.saver)
        assert_close(run(self.prefix, IMAGES), expected_logits())

    def test_jit_load(self):
        self.check(run_with_jit_load)

    def test_executor(self):
        self.check(run_with_executor)

    def test_predictor(self):
        self.check(run_with_predictor)

    def test_state_dict(self):
        irmatrix.run_in(save_state_dict, self.prefix + ".pdparams", **self.saver)
        net = ConvNet()
        net.set_state_dict(paddle.load(self.prefix + ".pdparams"))
        assert_close(net(paddle.to_tensor(IMAGES)), expected_logits())


class FromLegacyOfPaddle2(Loaders, SavingCase):
    saver = {"paddle": "2.6.2", "mode": "legacy"}


class FromLegacyOfPaddle3(Loaders, SavingCase):
    saver = {"paddle": "3.3.1", "mode": "legacy"}


class FromPirOfPaddle3(Loaders, SavingCase):
    saver = {"paddle": "3.3.1", "mode": "pir"}
