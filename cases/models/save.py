"""Saves the models in this folder with real Paddle.

    python3 cases/models/save.py PYTHON_WITH_PADDLE_2_6_2 PYTHON_WITH_PADDLE_3_3_1

Every value is fixed here, so that the cases can state what a reader must find.
"""

import os
import subprocess
import sys
import traceback
from pathlib import Path

HERE = Path(__file__).resolve().parent


def counting(shape, start):
    import numpy as np

    return (start + np.arange(np.prod(shape)) / 4).reshape(shape).astype("float32")


def tiny(prefix):
    """A linear layer, a constant (assign_value) and an item assignment (set_value)."""
    import numpy as np
    import paddle

    class Tiny(paddle.nn.Layer):
        def __init__(self):
            super().__init__()
            self.fc = paddle.nn.Linear(3, 2)
            self.fc.weight.set_value(counting([3, 2], -0.5))
            self.fc.bias.set_value(counting([2], 1))

        def forward(self, x):
            y = self.fc(x) + paddle.assign(np.array([1.5, -2.25], "float32"))
            y[:, 0] = 7.5
            return paddle.nn.functional.leaky_relu(y)

    paddle.jit.save(Tiny(), prefix, [paddle.static.InputSpec([None, 3], "float32", "x")])


def save_static(prefix, x, outputs):
    import paddle

    executor = paddle.static.Executor(paddle.CPUPlace())
    executor.run(paddle.static.default_startup_program())
    paddle.static.save_inference_model(prefix, [x], outputs, executor)


def branch(prefix):
    """Constants inside the two blocks of a condition, two of them not finite."""
    import numpy as np
    import paddle

    paddle.enable_static()
    x = paddle.static.data("x", [2], "float32")
    y = paddle.static.nn.cond(
        x.sum() > 0,
        lambda: x + paddle.assign(np.array([np.inf, np.nan], "float32")),
        lambda: x + paddle.assign(np.array([3, -4], "int32")).astype("float32"),
    )
    save_static(prefix, x, [y])


def mixed(prefix):
    """Parameters of three dtypes, made in another order than their names sort in."""
    import paddle

    paddle.enable_static()
    x = paddle.static.data("x", [2], "float32")
    y = x
    for name, dtype, value in [
        ("w_2", "float64", 0.1),
        ("w_10", "int64", 7),
        ("Z", "float16", -1.5),
    ]:
        initializer = paddle.nn.initializer.Constant(value)
        parameter = paddle.static.create_parameter(
            [2], dtype, name, default_initializer=initializer
        )
        y = y + parameter.astype("float32")
    save_static(prefix, x, [y])


def wide(prefix):
    """A float64 constant that float32 cannot hold."""
    import numpy as np
    import paddle

    paddle.enable_static()
    x = paddle.static.data("x", [2], "float64")
    constant = (
        paddle.static.default_main_program()
        .global_block()
        .create_var(name="constant", shape=[2], dtype="float64")
    )
    paddle.nn.initializer.Assign(np.array([0.1, 1e300]))(constant, constant.block)
    save_static(prefix, x, [x + constant])


def net(prefix):
    """A checkpoint after one step of training."""
    import paddle

    paddle.seed(0)
    layer = paddle.nn.Linear(3, 2)
    optimizer = paddle.optimizer.Adam(parameters=layer.parameters())
    layer(paddle.ones([1, 3])).sum().backward()
    optimizer.step()
    paddle.save(layer.state_dict(), f"{prefix}.pdparams")
    paddle.save(optimizer.state_dict(), f"{prefix}.pdopt")


def save_one(model, prefix):
    import paddle

    paddle.set_device("cpu")
    # Paddle would record the Python stack of each op, with this machine's paths.
    traceback.extract_stack = lambda *_, **__: []
    globals()[model](prefix)


def save_all(old_python, new_python):
    # Paddle 3.3.1 cannot build a condition under legacy IR.
    for folder, python, pir, models in [
        ("paddle2", old_python, "0", ["tiny", "branch", "wide"]),
        ("checkpoint", old_python, "0", ["net"]),
        ("legacy", new_python, "0", ["tiny", "mixed"]),
        ("pir", new_python, "1", ["tiny", "branch", "mixed"]),
    ]:
        flags = ["enable_pir_api", "enable_pir_in_executor", "enable_pir_with_pt_in_dy2st"]
        environment = {**os.environ, **{f"FLAGS_{flag}": pir for flag in flags}}
        for model in models:
            command = [python, __file__, "--one", model, HERE / folder / model]
            subprocess.run(command, env=environment, check=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        save_one(*sys.argv[2:])
    elif len(sys.argv) == 3:
        save_all(*sys.argv[1:])
    else:
        sys.exit(__doc__)
