"""SOT keeps one translation for each dtype, and a PIR value's dtype is not a tensor's class."""

import unittest

import irmatrix
import numpy as np
import paddle
from graphs import assert_close, sample
from numpy.testing import assert_array_equal
from paddle.jit.sot.opcode_translator.executor.executor_cache import OpcodeExecutorCache
from translation import assert_translates, graphs_run, must_run_a_graph, step

X = sample(2, 3, low=-9, high=9)
CACHED_AT_IMPORT = len(OpcodeExecutorCache().cache)


def translations_for(function, *calls):
    """How many translations SOT has made after each call."""
    OpcodeExecutorCache().clear()
    translated, counts = paddle.jit.to_static(function), []
    for array in calls:
        with must_run_a_graph():
            result = translated(paddle.to_tensor(array))
        assert_array_equal(result.numpy(), function(array), strict=True)
        counts.append(OpcodeExecutorCache().translate_count)
    return counts


def double(x):
    return x + x


def graphs_before_and_after_a_switch_to_pir():
    translated = paddle.jit.to_static(step)
    with graphs_run() as seen:
        translated(paddle.to_tensor(X))
        with paddle.pir_utils.IrGuard():
            paddle.disable_static()
            translated(paddle.to_tensor(X))
    return seen


@irmatrix.to_static("ast", "sot")
class Dtypes(unittest.TestCase):
    def test_astype_the_dtype_of_another_tensor(self):
        def function(x, other):
            return x.astype(other.dtype) + other

        assert_translates(function, X, np.ones(3, "int32"))

    def test_branch_on_a_dtype(self):
        def function(x):
            return x + 1 if x.dtype == paddle.float32 else x - 1

        assert_translates(function, X)
        assert_translates(function, X.astype("int32"))


@irmatrix.to_static("sot")
class Guards(unittest.TestCase):
    def test_each_dtype_is_translated_once(self):
        self.assertEqual(translations_for(double, X, X.astype("int32"), X), [1, 2, 2])

    def test_new_values_are_not_translated_again(self):
        self.assertEqual(translations_for(double, X, X + 1), [1, 1])

    def test_a_new_rank_is_translated_again(self):
        self.assertEqual(translations_for(double, X, X[0]), [1, 2])

    def test_a_graph_break_makes_two_graphs(self):
        def function(x):
            y = x * 2
            return y + y.numpy().size

        with graphs_run() as seen:
            assert_close(paddle.jit.to_static(function)(paddle.to_tensor(X)), X * 2 + X.size)
        self.assertEqual(len(seen), 2)


class Caches(unittest.TestCase):
    @irmatrix.to_static("sot")
    def test_a_column_inherits_no_translation(self):
        self.assertEqual(CACHED_AT_IMPORT, 0)
        self.assertEqual(translations_for(double, X), [1])

    @irmatrix.modes("legacy", "pt")
    @irmatrix.to_static("ast", "sot")
    def test_pir_does_not_reuse_a_legacy_graph(self):
        # In a process of its own, since IrGuard does not put every flag back.
        seen = irmatrix.run_in(graphs_before_and_after_a_switch_to_pir)
        self.assertEqual(seen, ["legacy", "pir"])


@irmatrix.to_static("sot_mgs10")
class MinimumGraphSize(unittest.TestCase):
    def test_only_the_large_graph_runs(self):
        x = paddle.to_tensor(X)
        with graphs_run() as seen:
            assert_close(paddle.jit.to_static(double)(x), X + X)
        self.assertEqual(seen, [])
        assert_translates(step, X)
