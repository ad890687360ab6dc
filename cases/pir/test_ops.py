"""Common ops: static against NumPy going forward, and against eager execution going backward."""

import unittest

import irmatrix
import numpy as np
import paddle
import paddle.nn.functional as F
from graphs import assert_all_close, assert_close, run_eager, run_static, sample
from numpy.lib.stride_tricks import sliding_window_view

X = sample(3, 4)
Y = sample(3, 4, seed=1)
ROW = sample(4, seed=2)
POSITIVE = sample(3, 4, seed=3, low=0.5, high=2)
IMAGES = sample(1, 2, 4, 4)
LABELS = np.array([2, 0, 2], "int64")


def softmax(x):
    return np.exp(x) / np.exp(x).sum(-1, keepdims=True)


class OpCase(unittest.TestCase):
    def check(self, op, inputs, expected):
        static = run_static(op, *inputs, backward=True)
        assert_close(static[0], expected)
        assert_all_close(static, run_eager(op, *inputs, backward=True))
        irmatrix.same("output and gradients", static, atol=1e-6)


class Arithmetic(OpCase):
    def test_add_broadcasts(self):
        self.check(paddle.add, [X, ROW], X + ROW)

    def test_subtract(self):
        self.check(paddle.subtract, [X, Y], X - Y)

    def test_multiply(self):
        self.check(paddle.multiply, [X, Y], X * Y)

    def test_divide(self):
        self.check(paddle.divide, [X, POSITIVE], X / POSITIVE)

    def test_python_scalars(self):
        self.check(lambda x: 2 - x * 3 / 4, [X], 2 - X * 3 / 4)

    def test_pow(self):
        self.check(lambda x: x**2.5, [POSITIVE], POSITIVE**2.5)

    def test_maximum(self):
        self.check(paddle.maximum, [X, Y], np.maximum(X, Y))

    def test_clip(self):
        self.check(lambda x: paddle.clip(x, -0.5, 0.25), [X], X.clip(-0.5, 0.25))

    def test_exp(self):
        self.check(paddle.exp, [X], np.exp(X))

    def test_log(self):
        self.check(paddle.log, [POSITIVE], np.log(POSITIVE))

    def test_sqrt(self):
        self.check(paddle.sqrt, [POSITIVE], np.sqrt(POSITIVE))

    def test_matmul_transposed(self):
        self.check(lambda x, y: paddle.matmul(x, y, transpose_y=True), [X, Y], X @ Y.T)


class Reductions(OpCase):
    def test_sum_keeps_a_dimension(self):
        self.check(lambda x: x.sum(1, keepdim=True), [X], X.sum(1, keepdims=True))

    def test_mean_has_no_dimensions(self):
        self.check(paddle.mean, [X], X.mean())

    def test_max(self):
        self.check(lambda x: x.max(0), [X], X.max(0))

    def test_cumsum(self):
        self.check(lambda x: x.cumsum(1), [X], X.cumsum(1))

    def test_topk(self):
        self.check(lambda x: paddle.topk(x, 2)[0], [X], -np.sort(-X)[:, :2])


class Shapes(OpCase):
    def test_reshape_infers_a_dimension(self):
        self.check(lambda x: x.reshape([2, -1]), [X], X.reshape(2, -1))

    def test_transpose(self):
        self.check(lambda x: x.transpose([1, 0]), [X], X.T)

    def test_concat(self):
        self.check(lambda x, y: paddle.concat([x, y], 1), [X, Y], np.hstack([X, Y]))

    def test_stack(self):
        self.check(lambda x, y: paddle.stack([x, y]), [X, Y], np.stack([X, Y]))

    def test_split_with_an_unused_part(self):
        self.check(lambda x: paddle.split(x, [1, 3], 1)[1], [X], X[:, 1:])

    def test_slice_with_a_step(self):
        self.check(lambda x: x[1:, ::2], [X], X[1:, ::2])

    def test_tile(self):
        self.check(lambda x: paddle.tile(x, [2, 1]), [X], np.tile(X, [2, 1]))

    def test_gather_repeats_a_row(self):
        self.check(paddle.gather, [X, LABELS], X[LABELS])

    def test_where(self):
        self.check(lambda x, y: paddle.where(x > 0, x, y), [X, Y], np.where(X > 0, X, Y))


class Layers(OpCase):
    def test_relu(self):
        self.check(F.relu, [X], np.maximum(X, 0))

    def test_leaky_relu(self):
        self.check(lambda x: F.leaky_relu(x, 0.2), [X], np.where(X > 0, X, 0.2 * X))

    def test_sigmoid(self):
        self.check(F.sigmoid, [X], 1 / (1 + np.exp(-X)))

    def test_tanh(self):
        self.check(paddle.tanh, [X], np.tanh(X))

    def test_softmax(self):
        self.check(F.softmax, [X], softmax(X))

    def test_cross_entropy(self):
        self.check(F.cross_entropy, [X, LABELS], -np.log(softmax(X)[range(3), LABELS]).mean())

    def test_embedding(self):
        self.check(F.embedding, [LABELS, X], X[LABELS])

    def test_layer_norm(self):
        normal = (X - X.mean(1, keepdims=True)) / np.sqrt(X.var(1, keepdims=True) + 1e-5)
        self.check(lambda x, weight: F.layer_norm(x, [4], weight), [X, ROW], normal * ROW)

    def test_conv2d(self):
        filters = sample(3, 2, 2, 2, seed=1)
        windows = sliding_window_view(IMAGES, (2, 2), axis=(2, 3))
        self.check(F.conv2d, [IMAGES, filters], np.einsum("nchwij,ocij->nohw", windows, filters))

    def test_max_pool2d(self):
        windows = IMAGES.reshape(1, 2, 2, 2, 2, 2)
        self.check(lambda x: F.max_pool2d(x, 2), [IMAGES], windows.max((3, 5)))
