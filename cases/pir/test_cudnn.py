"""Ops that ask for a cuDNN kernel must find a kernel on whichever place this machine has."""

import unittest

import numpy as np
import paddle
import paddle.nn.functional as F
from graphs import assert_all_close, run_eager, run_static, sample

IMAGES = sample(1, 2, 5, 5)
HAS_GPU = paddle.is_compiled_with_cuda() and paddle.device.cuda.device_count() > 0


def assert_static_is_eager(op, *inputs):
    assert_all_close(run_static(op, *inputs, backward=True), run_eager(op, *inputs, backward=True))


def assert_adaptive_pooling():
    """cuDNN pools only equal windows; five rows in two bins overlap in the middle one."""
    bins = np.s_[:3], np.s_[2:]
    means = [[IMAGES[..., rows, columns].mean((2, 3)) for columns in bins] for rows in bins]
    results = run_static(lambda x: F.adaptive_avg_pool2d(x, 2), IMAGES)
    assert_all_close(results, [np.transpose(means, (2, 3, 0, 1))])


class OnTheAvailablePlace(unittest.TestCase):
    def test_grouped_conv2d(self):
        assert_static_is_eager(lambda x, w: F.conv2d(x, w, groups=2), IMAGES, sample(4, 1, 3, 3))

    def test_conv2d_transpose(self):
        assert_static_is_eager(F.conv2d_transpose, IMAGES, sample(2, 3, 2, 2))

    def test_avg_pool2d(self):
        assert_static_is_eager(lambda x: F.avg_pool2d(x, 3, stride=2, padding=1), IMAGES)

    def test_softmax_over_channels(self):
        assert_static_is_eager(lambda x: F.softmax(x, axis=1), IMAGES)

    def test_grid_sample(self):
        assert_static_is_eager(F.grid_sample, IMAGES, sample(1, 3, 3, 2))

    def test_adaptive_avg_pool2d(self):
        assert_adaptive_pooling()


@unittest.skipUnless(HAS_GPU, "needs a GPU")
class Fallback(unittest.TestCase):
    def test_gpudnn_falls_back_to_the_gpu_kernel(self):
        self.addCleanup(paddle.set_device, paddle.get_device())
        paddle.set_device("gpu")
        assert_adaptive_pooling()
