"""What the converter's faults mean for a user: a model with a constant, run by another version."""

import irmatrix
import numpy as np
import paddle
from graphs import static_graph
from numpy.testing import assert_array_equal
from saved import SavingCase, run_with_executor


def save_sum_with(constant, prefix, legacy_format):
    with static_graph() as executor:
        x = paddle.static.data("x", constant.shape, constant.dtype.name)
        # Not paddle.assign, which narrows float64 in Paddle 2.
        y = x.block.create_var(name="constant", shape=x.shape, dtype=x.dtype)
        paddle.nn.initializer.Assign(constant)(y, x.block)
        paddle.static.save_inference_model(
            prefix, [x], [x + y], executor, legacy_format=legacy_format
        )


@irmatrix.legacy_only
class Constants:
    """Only legacy IR has the converter. `saver` is the version that saves."""

    legacy_format = False

    def check(self, dtype, values):
        constant = np.array(values, dtype)
        arguments = constant, self.prefix, self.legacy_format
        irmatrix.run_in(save_sum_with, *arguments, mode="legacy", paddle=self.saver)
        result = run_with_executor(self.prefix, np.zeros_like(constant))
        assert_array_equal(result, constant, strict=True)

    def test_int32(self):
        self.check("int32", [3, -4])

    def test_float32(self):
        self.check("float32", [8.5, -2])

    def test_float64(self):
        self.check("float64", [0.1, 1e300])


class FromPaddle2(Constants, SavingCase):
    saver = "2.6.2"


class FromPaddle3(Constants, SavingCase):
    saver = "3.3.1"


class FromPaddle3InLegacyFormat(Constants, SavingCase):
    saver, legacy_format = "3.3.1", True
