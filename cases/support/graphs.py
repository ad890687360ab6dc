"""Runs one function eagerly or as a static graph, in whichever IR the cell is in."""

from contextlib import contextmanager

import numpy as np
import paddle


def sample(*shape, seed=0, low=-1.0, high=1.0):
    """The same float32 numbers in every column, which Paddle's own generator does not promise."""
    return np.random.default_rng(seed).uniform(low, high, shape).astype("float32")


def assert_close(actual, expected):
    """Compares shapes too, where NumPy alone would broadcast a scalar."""
    actual, expected = np.asarray(actual), np.asarray(expected)
    np.testing.assert_equal(actual.shape, expected.shape, "the shapes differ")
    np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-6)


def assert_all_close(actual, expected):
    np.testing.assert_equal(len(actual), len(expected), "the numbers of values differ")
    for one, wanted in zip(actual, expected):
        assert_close(one, wanted)


@contextmanager
def static_graph():
    """Static mode with programs, names and a scope of its own. Gives an executor."""
    paddle.enable_static()
    try:
        programs = paddle.static.program_guard(paddle.static.Program(), paddle.static.Program())
        scope = paddle.static.scope_guard(paddle.static.Scope())
        with programs, scope, paddle.utils.unique_name.guard():
            yield paddle.static.Executor()
    finally:
        paddle.disable_static()


def _results(function, inputs, arrays, backward, differentiate):
    if not backward:
        return [function(*inputs)]
    floats = [x for x, array in zip(inputs, arrays) if array.dtype.kind == "f"]
    for x in floats:
        x.stop_gradient = False
    output = function(*inputs)
    # Squared, since a plain mean has no gradient through softmax or a normalisation.
    return [output, *differentiate(paddle.mean(output * output), floats)]


def run_eager(function, *arrays, backward=False):
    """The output; with `backward`, then the gradient of mean(output ** 2) for each float input."""
    inputs = [paddle.to_tensor(array) for array in arrays]
    return [value.numpy() for value in _results(function, inputs, arrays, backward, paddle.grad)]


def run_static(function, *arrays, backward=False):
    """What run_eager gives, from a program that an executor runs."""
    feed = {f"x{index}": array for index, array in enumerate(arrays)}
    with static_graph() as executor:
        inputs = [paddle.static.data(name, x.shape, x.dtype.name) for name, x in feed.items()]
        results = _results(function, inputs, arrays, backward, paddle.static.gradients)
        executor.run(paddle.static.default_startup_program())
        return executor.run(feed=feed, fetch_list=results)
