"""Python's control flow under to_static, against the same function run eagerly."""

import unittest

import irmatrix
import numpy as np
from graphs import sample
from translation import assert_translates, step

X = sample(2, 3, low=0, high=0.5)
FOUR = np.array(4, "int64")


@irmatrix.to_static("ast", "sot", "sot_mgs10")
class OnPythonValues(unittest.TestCase):
    """Translation can decide these branches, so the graph has none."""

    def test_break_in_for(self):
        def function(x):
            for i in range(5):
                if i == 2:
                    break
                x = step(x)
            return x

        assert_translates(function, X)

    def test_continue_in_while(self):
        def function(x):
            i = 0
            while i < 3:
                i += 1
                if i == 2:
                    continue
                x = step(x) * i
            return x

        assert_translates(function, X)

    def test_nested_loops_with_gradients(self):
        def function(x):
            for i in range(2):
                for j in range(i + 1):
                    x = step(x) - j
            return x

        assert_translates(function, X, backward=True)

    def test_early_return(self):
        def function(x):
            if len(x.shape) == 2:
                return step(x)
            return -x

        assert_translates(function, X)


@irmatrix.to_static("ast", "sot", "sot_mgs10")
class Branches(unittest.TestCase):
    """AST puts these in the graph; SOT ends a graph at each condition."""

    def check_both_ways(self, function, backward=False):
        assert_translates(function, X, backward=backward)
        assert_translates(function, X - 1, backward=backward)

    def test_if_else(self):
        def function(x):
            if x.mean() > 0:
                y = step(x)
            else:
                y = step(-x)
            return y

        self.check_both_ways(function)

    def test_early_return(self):
        def function(x):
            if x.mean() > 0:
                return step(x)
            return step(x * 3)

        self.check_both_ways(function)

    def test_gradient(self):
        def function(x):
            y = step(x)
            if x.mean() > 0:
                y = y * x
            return y

        self.check_both_ways(function, backward=True)


@irmatrix.to_static("ast", "sot", "sot_mgs10")
class Loops(unittest.TestCase):
    """A tensor decides when these end."""

    def test_while(self):
        def function(x):
            while x.mean() < 3:
                x = step(x)
            return x

        assert_translates(function, X)

    def test_for_over_a_tensor_count(self):
        def function(x, count):
            for _ in range(count):
                x = step(x)
            return x

        assert_translates(function, X, FOUR)

    def test_gradient(self):
        def function(x):
            y = step(x)
            while y.mean() < 3:
                y = step(y)
            return y

        assert_translates(function, X, backward=True)

    def test_nested(self):
        def function(x):
            while x.mean() < 4:
                limit = x.mean() + 1.5
                while x.mean() < limit:
                    x = step(x)
            return x

        assert_translates(function, X)


@irmatrix.to_static("ast", "sot", "sot_mgs10")
class Jumps(unittest.TestCase):
    """A tensor decides whether these leave the body of a loop."""

    def test_break_in_for(self):
        def function(x, count):
            for _ in range(count):
                x = step(x)
                if x.mean() > 2:
                    break
            return x

        assert_translates(function, X, FOUR)

    def test_break_in_for_with_a_python_count(self):
        def function(x):
            for _ in range(4):
                x = step(x)
                if x.mean() > 2:
                    break
            return x

        assert_translates(function, X)

    def test_continue_in_for(self):
        def function(x):
            for _ in range(3):
                x = step(x)
                if x.mean() > 2:
                    continue
                x = x * 1.5
            return x

        assert_translates(function, X)

    def test_break_in_while(self):
        def function(x):
            while x.mean() < 5:
                x = step(x)
                if x.mean() > 2:
                    break
            return x

        assert_translates(function, X)

    def test_continue_in_while(self):
        def function(x):
            while x.mean() < 4:
                x = step(x)
                if x.mean() > 2:
                    continue
                x = x * 1.5
            return x

        assert_translates(function, X)

    def test_break_leaves_only_the_inner_loop(self):
        def function(x, count):
            for _ in range(2):
                for i in range(count):
                    if i == 2:
                        break
                    x = step(x)
            return x

        assert_translates(function, X, FOUR)

    def test_return_from_a_loop(self):
        def function(x):
            while x.mean() < 5:
                x = step(x)
                if x.mean() > 2:
                    return x * 2
            return x

        assert_translates(function, X)
