"""Eager tensors behave alike under both IRs, apart from their dtype class and their legacy ties."""

import copy
import unittest

import irmatrix
import numpy as np
import paddle
from graphs import assert_close, sample
from numpy.testing import assert_array_equal

X = sample(3, 4)


def leaf(array):
    return paddle.to_tensor(array, stop_gradient=False)


class ToTensor(unittest.TestCase):
    def check(self, dtype, values):
        array = np.array(values, dtype)
        for tensor in paddle.to_tensor(array), paddle.to_tensor(values, dtype):
            self.assertEqual(tensor.dtype, getattr(paddle, dtype))
            assert_array_equal(tensor.numpy(), array, strict=True)

    def test_bool(self):
        self.check("bool", [True, False])

    def test_uint8(self):
        self.check("uint8", [0, 255])

    def test_int8(self):
        self.check("int8", [-128, 127])

    def test_int16(self):
        self.check("int16", [-(2**15), 2**15 - 1])

    def test_int32(self):
        self.check("int32", [-(2**31), 2**31 - 1])

    def test_int64(self):
        self.check("int64", [-(2**63), 2**62 + 1])

    def test_float16(self):
        self.check("float16", [0.1, 65504.0])

    def test_float32(self):
        self.check("float32", [0.1, np.inf, np.nan])

    def test_float64(self):
        self.check("float64", [0.1, 1e300])

    def test_complex64(self):
        self.check("complex64", [1 + 2j, -0.5j])

    def test_complex128(self):
        self.check("complex128", [0.1 + 1e300j])

    def test_bfloat16_is_the_upper_half_of_float32(self):
        array = np.array([1.5, -256], "float32")
        tensor = paddle.to_tensor(array, "bfloat16")
        self.assertEqual(tensor.dtype, paddle.bfloat16)
        assert_array_equal(tensor.numpy(), array.view("uint32") >> 16)

    def test_python_float_becomes_a_float32_scalar(self):
        assert_array_equal(paddle.to_tensor(0.1).numpy(), np.array(0.1, "float32"), strict=True)


class Copies(unittest.TestCase):
    def test_to_tensor_copies_its_array(self):
        array = X.copy()
        tensor = paddle.to_tensor(array)
        array[:] = 0
        assert_array_equal(tensor.numpy(), X)

    def test_deepcopy_has_its_own_memory(self):
        original = paddle.to_tensor(X)
        duplicate = copy.deepcopy(original)
        original[0] = 9
        assert_array_equal(duplicate.numpy(), X)

    def test_copy_overwrites_in_place(self):
        target = paddle.zeros([3, 4])
        target.copy_(paddle.to_tensor(X), True)
        assert_array_equal(target.numpy(), X)

    def test_clone_passes_gradients_back(self):
        x = leaf(X)
        (x.clone() * 3).sum().backward()
        assert_close(x.grad, np.full_like(X, 3))

    def test_detach_shares_memory(self):
        x = paddle.to_tensor(X)
        x.detach().scale_(2)
        assert_close(x, X * 2)

    def test_detach_stops_gradients(self):
        x = leaf(X)
        (x * x.detach()).sum().backward()
        assert_close(x.grad, X)


class Indexing(unittest.TestCase):
    def check(self, index):
        assert_array_equal(paddle.to_tensor(X)[index].numpy(), X[index], strict=True)

    def test_integers(self):
        self.check((1, -1))

    def test_reversed_slice(self):
        self.check(np.s_[::-1, 1:3])

    def test_ellipsis_and_new_axis(self):
        self.check(np.s_[None, ..., 2])

    def test_lists(self):
        self.check(([0, 2], [3, 1]))

    def test_mask(self):
        self.check(X > 0)

    def test_past_the_end_is_an_index_error(self):
        with self.assertRaises(IndexError):
            paddle.to_tensor(X)[3]


class Gradients(unittest.TestCase):
    def test_accumulate_until_cleared(self):
        x = leaf(X)
        for _ in range(2):
            (x * x).sum().backward()
        assert_close(x.grad, 4 * X)
        x.clear_gradient()
        assert_close(x.grad, np.zeros_like(X))

    def test_second_order(self):
        x = leaf(X)
        (first,) = paddle.grad(x * x * x, x, create_graph=True)
        assert_close(paddle.grad(first, x)[0], 6 * X)

    def test_hook_changes_the_gradient(self):
        x = leaf(X)
        x.register_hook(lambda gradient: gradient * 10)
        (x * x).sum().backward()
        assert_close(x.grad, 20 * X)

    def test_copied_from_another_tensor(self):
        x = leaf(X)
        (x * x).sum().backward()
        x._copy_gradient_from(paddle.to_tensor(X + 1))
        assert_close(x.grad, X + 1)

    def test_assigned_from_another_gradient(self):
        source, target = leaf(X), leaf(X)
        (source * source).sum().backward()
        target.grad = source.grad
        assert_close(target.grad, 2 * X)


class Printing(unittest.TestCase):
    def check(self, tensor, header, values):
        expected = f"Tensor({header}, place=Place(cpu), stop_gradient=True, {values})"
        self.assertEqual(" ".join(str(tensor.cpu()).split()), expected)

    def test_matrix(self):
        matrix = paddle.to_tensor([[1, 2], [3, 4]], "int32")
        self.check(matrix, "shape=[2, 2], dtype=int32", "[[1, 2], [3, 4]]")

    def test_scalar(self):
        self.check(paddle.to_tensor(1.5), "shape=[], dtype=float32", "1.50000000")

    def test_bfloat16_shows_numbers_not_bits(self):
        tensor = paddle.to_tensor([1.5], "bfloat16")
        self.check(tensor, "shape=[1], dtype=bfloat16", "[1.50000000]")


@irmatrix.legacy_only
class LegacyVariables(unittest.TestCase):
    """PIR has neither Block nor Variable for a tensor to point at."""

    def test_block_is_the_main_programs(self):
        main = paddle.static.default_main_program()
        self.assertIs(paddle.to_tensor(X).block, main.global_block())

    def test_to_static_var_describes_the_tensor(self):
        tensor = paddle.to_tensor(X)
        variable = tensor._to_static_var()
        self.assertIsInstance(variable, paddle.static.Variable)
        self.assertEqual(variable.name, tensor.name)
        self.assertEqual((variable.shape, variable.dtype), (X.shape, paddle.float32))

    def test_to_static_var_keeps_a_parameter_trainable(self):
        variable = paddle.nn.Linear(3, 4).weight._to_static_var(to_parameter=True)
        self.assertIsInstance(variable, paddle.base.framework.Parameter)
        self.assertEqual((variable.shape, variable.trainable), ((3, 4), True))
