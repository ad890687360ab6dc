"""Item assignment under to_static: legacy IR writes to a variable, PIR must make a new value."""

import unittest

import irmatrix
import numpy as np
from graphs import sample
from translation import assert_translates, step

X = sample(3, 4)
ROW = sample(4, seed=1)


@irmatrix.to_static("ast", "sot", "sot_mgs10")
class SetItem(unittest.TestCase):
    def test_integer_index(self):
        def function(x):
            y = step(x)
            y[1, -1] = 7.5
            return y

        assert_translates(function, X)

    def test_slice_with_a_step(self):
        def function(x):
            y = step(x)
            y[..., ::2] = -1
            return y

        assert_translates(function, X)

    def test_tensor_index(self):
        def function(x, rows):
            y = step(x)
            y[rows] = 7.5
            return y

        assert_translates(function, X, np.array([2, 0], "int64"))

    def test_mask(self):
        def function(x):
            y = step(x)
            y[x > 0] = 7.5
            return y

        assert_translates(function, X)

    def test_gradient_of_a_tensor_value(self):
        def function(x, row):
            y = step(x)
            y[1] = row
            return y

        assert_translates(function, X, ROW, backward=True)

    def test_in_a_python_loop(self):
        def function(x):
            y = step(x)
            for i in range(1, 3):
                y[i] = y[i - 1] * 2
            return y

        assert_translates(function, X)

    def test_in_a_tensor_loop(self):
        def function(x, count):
            y = step(x)
            for i in range(count):
                y[i] = step(y[i])
            return y

        assert_translates(function, X, np.array(2, "int64"))
