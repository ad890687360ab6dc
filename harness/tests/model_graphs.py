"""Saves and loads small graphs with real Paddle: `python model_graphs.py save|load NAME...`.

The format is that of the flags. Each graph gets a forked process, because some crash Paddle.
"""

import json
import os
import sys

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle.base.layer_helper import LayerHelper

IMAGE = [1, 2, 4, 4]


def legacy_op(kind, x, dtype="float32", **attributes):
    helper = LayerHelper(kind)
    out = helper.create_variable_for_type_inference(dtype)
    helper.append_op(type=kind, inputs={"X": x}, outputs={"Out": out}, attrs=attributes)
    return out


def linear(x, size=4):
    return paddle.nn.Linear(x.shape[-1], size)(x)


def chain(x, layers):
    for _ in range(layers):
        x = x + 0.1 * paddle.sin(linear(x, x.shape[-1]))
    return x


def branches(x):
    left, right = paddle.split(paddle.concat([linear(x), linear(x)], 1), 2, 1)
    return linear(paddle.stack([left, paddle.sin(right)]))


def wide_network(x):
    paddle.set_default_dtype("float64")
    return linear(F.relu(paddle.nn.Conv2D(2, 2, 3)(x)).flatten(1))


# The shape of the input, and the outputs.
GRAPHS = {
    "plain": (IMAGE, F.relu),
    "fill_zeros_like": (IMAGE, lambda x: x + legacy_op("fill_zeros_like", x)),
    "copysign": (IMAGE, lambda x: paddle.copysign(x, -x)),
    "masked_fill": (IMAGE, lambda x: paddle.masked_fill(x, x > 0, 2.0)),
    "median": (IMAGE, lambda x: paddle.median(x, axis=3)),
    "std": (IMAGE, lambda x: paddle.std(x, axis=3)),
    "kthvalue": (IMAGE, lambda x: paddle.kthvalue(x, 2)[0]),
    "pool": (IMAGE, lambda x: F.max_pool2d(x, 2)),
    "expand_as": (IMAGE, lambda x: paddle.expand_as(x[:, :1], x)),
    "repeat_interleave": (IMAGE, lambda x: paddle.repeat_interleave(x, 2, 1)),
    "leaky_relu": (IMAGE, F.leaky_relu),
    "softplus": (IMAGE, F.softplus),
    "group_norm": (IMAGE, lambda x: paddle.nn.GroupNorm(1, 2)(x)),
    "interp_by_size": (IMAGE, lambda x: F.interpolate(x, size=[8, 8])),
    "interp_by_factor": (IMAGE, lambda x: F.interpolate(x, scale_factor=2)),
    "nan": (IMAGE, lambda x: x + paddle.full([1], np.nan)),
    "infinity": (IMAGE, lambda x: x + paddle.full([1], np.inf)),
    "two_acts": ([1, 8], lambda x: paddle.abs(paddle.tanh(paddle.static.nn.fc(x, 4)))),
    "huge": ([1, 8], lambda x: [linear(x), paddle.full([1], 1e200, "float64")]),
    "upsample": (
        [-1, 3, -1, -1],
        lambda x: F.interpolate(paddle.nn.Conv2D(3, 2, 1)(x), scale_factor=2),
    ),
    "float64": (IMAGE, wide_network),
    "branches": ([1, 8], branches),
    "linear": ([-1, 8], linear),
    "linear_scaled": ([-1, 8], lambda x: -100 * linear(x)),
    "faint": ([-1, 8], lambda x: 1e-9 * linear(x)),
    "dead": ([-1, 8], lambda x: F.relu(x - 1000)),
    "dead_below_one": ([-1, 8], lambda x: F.relu(x - 1)),
    "random": ([1, 8], lambda x: x + paddle.rand([8])),
    "needs_64": ([1, -1], lambda x: x.reshape([8, 8])),
    "long": ([64, 256], lambda x: chain(x, 200)),
}


def save(path):
    name = os.path.basename(path)
    shape, build = GRAPHS[name]
    paddle.seed(1)
    x = paddle.static.data("x", shape, "float64" if name == "float64" else "float32")
    outputs = build(x)
    executor = paddle.static.Executor()
    executor.run(paddle.static.default_startup_program())
    paddle.static.save_inference_model(path, [x], outputs, executor)


def load(path):
    executor = paddle.static.Executor()
    program, _, outputs = paddle.static.load_inference_model(path, executor)
    executor.run(program, feed={"x": np.ones(IMAGE, "float32")}, fetch_list=outputs)


def succeeds(action, path):
    child = os.fork()
    if child == 0:
        try:
            action(path)
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(child, 0)[1] == 0


if __name__ == "__main__":
    paddle.enable_static()
    chosen = {"save": save, "load": load}[sys.argv[1]]
    print(json.dumps([path for path in sys.argv[2:] if succeeds(chosen, path)]))
