"""cond and while_loop: sub-blocks in legacy IR, regions in PIR. Gradients come from calculus."""

import unittest

import paddle
from graphs import assert_all_close, run_static, sample
from paddle.static.nn import cond, while_loop

X = sample(2, 3, low=0.5, high=1.5)


def square_or_triple(x):
    return cond(x.mean() > 0, lambda: x * x, lambda: x * 3)


def repeat(count, body, start):
    counter, end = paddle.full([1], 0, "int64"), paddle.full([1], count, "int64")
    return while_loop(lambda i, _: i < end, lambda i, y: [i + 1, body(y)], [counter, start])[1]


def with_gradient(output, derivative):
    """The output and the gradient of mean(output ** 2), as run_static gives them."""
    return [output, 2 * output * derivative / output.size]


class Cond(unittest.TestCase):
    def test_true_branch(self):
        assert_all_close(run_static(square_or_triple, X), [X * X])

    def test_false_branch(self):
        assert_all_close(run_static(square_or_triple, -X), [-X * 3])

    def test_gradient_of_the_true_branch(self):
        results = run_static(square_or_triple, X, backward=True)
        assert_all_close(results, with_gradient(X * X, 2 * X))

    def test_gradient_of_the_false_branch(self):
        results = run_static(square_or_triple, -X, backward=True)
        assert_all_close(results, with_gradient(-X * 3, 3))


class WhileLoop(unittest.TestCase):
    def test_three_turns(self):
        assert_all_close(run_static(lambda x: repeat(3, lambda y: y * 2, x), X), [X * 8])

    def test_no_turn(self):
        assert_all_close(run_static(lambda x: repeat(0, lambda y: y * 2, x), X), [X])

    def test_with_a_cond_inside(self):
        assert_all_close(run_static(lambda x: repeat(2, square_or_triple, x), X), [X**4])

    def test_gradient_of_a_linear_body(self):
        results = run_static(lambda x: repeat(3, lambda y: y * 2, x + 1), X, backward=True)
        assert_all_close(results, with_gradient((X + 1) * 8, 8))

    def test_gradient_needs_the_value_of_each_turn(self):
        results = run_static(lambda x: repeat(2, lambda y: y * y, x / 2), X, backward=True)
        assert_all_close(results, with_gradient((X / 2) ** 4, 2 * (X / 2) ** 3))
