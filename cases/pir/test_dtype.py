"""Legacy IR numbers its dtypes as VarType, PIR as DataType, and the two never compare equal."""

import unittest

import irmatrix
import numpy as np
import paddle
from graphs import run_static, sample, static_graph
from numpy.testing import assert_array_equal
from paddle.base import core

X = sample(2, 3, low=-9, high=9)


def float32_of_the_mode():
    return core.DataType.FLOAT32 if irmatrix.mode() == "pir" else core.VarDesc.VarType.FP32


class Classes(unittest.TestCase):
    def test_tensor_has_the_dtype_of_its_mode(self):
        self.assertIs(type(paddle.ones([1]).dtype), type(float32_of_the_mode()))
        self.assertEqual(paddle.ones([1]).dtype, float32_of_the_mode())

    def test_static_input_has_the_dtype_of_its_mode(self):
        with static_graph():
            self.assertEqual(paddle.static.data("x", [1], "float32").dtype, float32_of_the_mode())

    def test_static_input_compares_equal_to_paddle_float32(self):
        with static_graph():
            self.assertEqual(paddle.static.data("x", [1], "float32").dtype, paddle.float32)

    def test_five_is_float32_in_one_and_int16_in_the_other(self):
        self.assertEqual(core.VarDesc.VarType(5), core.VarDesc.VarType.FP32)
        self.assertEqual(core.DataType(5), core.DataType.INT16)

    def test_each_vartype_maps_to_its_datatype(self):
        for name in "BOOL", "UINT8", "INT8", "INT16", "INT32", "INT64", "COMPLEX64", "COMPLEX128":
            mapped = paddle.pir.core.vartype_to_datatype[getattr(core.VarDesc.VarType, name)]
            self.assertEqual(mapped, getattr(core.DataType, name))


class Casts(unittest.TestCase):
    def check(self, cast, dtype):
        (result,) = run_static(cast, X, np.zeros(1, dtype))
        assert_array_equal(result, X.astype(dtype), strict=True)

    def test_to_a_name(self):
        self.check(lambda x, _: x.astype("int32"), "int32")

    def test_to_a_numpy_dtype(self):
        self.check(lambda x, _: x.astype(np.float64), "float64")

    def test_to_a_paddle_dtype(self):
        self.check(lambda x, _: x.astype(paddle.int64), "int64")

    def test_to_the_dtype_of_another_input(self):
        self.check(lambda x, other: x.astype(other.dtype), "int32")
