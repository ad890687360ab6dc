"""Automatic mixed precision around a function that to_static has translated."""

import unittest
from contextlib import contextmanager

import irmatrix
import paddle
from graphs import sample
from translation import assert_translates, step

X = sample(2, 3)


@contextmanager
def amp_level_o1():
    """auto_cast turns itself off on a CPU, so this sets what it would set on a GPU."""
    tracer = paddle.base.framework._dygraph_tracer()
    before = tracer._amp_level, tracer._amp_dtype
    tracer._amp_level, tracer._amp_dtype = paddle.base.core.AmpLevel.O1, "float16"
    try:
        yield
    finally:
        tracer._amp_level, tracer._amp_dtype = before


@irmatrix.to_static("ast", "sot")
class Amp(unittest.TestCase):
    """O1 lowers none of these ops to float16, so the results must not change."""

    def test_forward(self):
        with amp_level_o1():
            assert_translates(step, X)

    def test_backward(self):
        with amp_level_o1():
            assert_translates(step, X, backward=True)
