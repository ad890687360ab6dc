"""Legacy IR finds everything by name. PIR has values, so its executor must keep the names apart."""

import unittest

import irmatrix
import numpy as np
import paddle
from graphs import assert_all_close, assert_close, sample, static_graph
from translation import must_run_a_graph

X = sample(2, 3)
WEIGHT = np.full((2, 3), 1.5, "float32")


def data(name="x"):
    return paddle.static.data(name, [-1, 3], "float32")


def parameter(name):
    attribute = paddle.ParamAttr(name, paddle.nn.initializer.Constant(1.5))
    return paddle.create_parameter([2, 3], "float32", attr=attribute)


def in_scope(name):
    return np.array(paddle.static.global_scope().find_var(name).get_tensor())


class Doubling(paddle.nn.Layer):
    def __init__(self):
        super().__init__()
        self.weight = parameter(None)

    def forward(self):
        carried = self.weight
        while carried.mean() < 10:
            carried = carried * 2
        return carried


class Fetching(unittest.TestCase):
    def test_one_value_twice(self):
        with static_graph() as executor:
            y = data() * 2
            assert_all_close(executor.run(feed={"x": X}, fetch_list=[y, y]), [X * 2, X * 2])

    def test_one_value_under_two_names(self):
        with static_graph() as executor:
            y = data() * 2
            results = executor.run(feed={"x": X}, fetch_list=[y, paddle.assign(y), y + 1])
            assert_all_close(results, [X * 2, X * 2, X * 2 + 1])

    def test_an_input(self):
        with static_graph() as executor:
            x = data()
            assert_all_close(executor.run(feed={"x": X}, fetch_list=[x, -x]), [X, -X])

    def test_an_input_by_its_name(self):
        with static_graph() as executor:
            y = data() * 2
            assert_all_close(executor.run(feed={"x": X}, fetch_list=["x", y]), [X, X * 2])

    def test_another_list_on_the_second_run(self):
        with static_graph() as executor:
            y = data() * 2
            z = y + 1
            assert_all_close(executor.run(feed={"x": X}, fetch_list=[y]), [X * 2])
            assert_all_close(executor.run(feed={"x": X}, fetch_list=[z, y]), [X * 2 + 1, X * 2])

    def test_another_batch_size_on_the_second_run(self):
        with static_graph() as executor:
            y = data() * 2
            for batch in X, sample(5, 3):
                assert_all_close(executor.run(feed={"x": batch}, fetch_list=[y]), [batch * 2])


class Names(unittest.TestCase):
    def test_output_reuses_the_name_of_a_variable(self):
        with static_graph() as executor:
            x = data()
            y = x * 2
            before = y + 1
            paddle.assign(x * 5, output=y)
            results = executor.run(feed={"x": X}, fetch_list=[before, y])
            assert_all_close(results, [X * 2 + 1, X * 5])

    def test_output_reuses_the_name_of_a_parameter(self):
        with static_graph() as executor:
            weight = parameter("weight")
            paddle.assign(weight + data(), output=weight)
            executor.run(paddle.static.default_startup_program())
            for _ in range(2):
                executor.run(feed={"x": X})
            assert_close(in_scope("weight"), WEIGHT + 2 * X)

    def test_parameter_keeps_its_name_after_a_loop_carries_it(self):
        with static_graph() as executor:
            weight, turn = parameter("weight"), paddle.zeros([1])
            _, carried = paddle.static.nn.while_loop(
                lambda i, _: i < 3, lambda i, w: [i + 1, w * 2], [turn, weight]
            )
            executor.run(paddle.static.default_startup_program())
            assert_all_close(executor.run(fetch_list=[carried]), [WEIGHT * 8])
            # Legacy IR writes the loop's result over it and PIR does not: only the shape is common.
            self.assertEqual(in_scope("weight").shape, WEIGHT.shape)


@irmatrix.to_static("ast", "sot")
class TranslatedNames(unittest.TestCase):
    def test_one_value_returned_twice_beside_the_input(self):
        def function(x):
            y = x * 2
            return y, y, x

        with must_run_a_graph():
            results = paddle.jit.to_static(function)(paddle.to_tensor(X))
        assert_all_close(results, [X * 2, X * 2, X])

    def test_parameter_renamed_by_a_loop_is_left_as_it_was(self):
        net = paddle.jit.to_static(Doubling())
        for _ in range(2):
            with must_run_a_graph(), paddle.no_grad():
                assert_close(net(), WEIGHT * 8)
        assert_close(net.weight, WEIGHT)
