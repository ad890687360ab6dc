"""What the catalogue's examples share."""

import contextlib
import os
import tempfile

import numpy as np
import paddle

ROW = np.array([[1, -2]], "float32")
PADDLE_2_MODEL = "paddle2/tiny"  # the test copies it from cases/models


@contextlib.contextmanager
def static_graph():
    """Gives a new program, and an input of it."""
    paddle.enable_static()
    try:
        program = paddle.static.Program()
        with paddle.static.scope_guard(paddle.static.Scope()):
            with paddle.static.program_guard(program, paddle.static.Program()):
                yield program, paddle.static.data("x", [1, 2])
    finally:
        paddle.disable_static()


def start():
    paddle.static.Executor().run(paddle.static.default_startup_program())


def fetch(program, value):
    return paddle.static.Executor().run(program, {"x": ROW}, [value])[0].tolist()


def new_prefix():
    return tempfile.mkdtemp(dir=os.getcwd()) + "/net"


def export(net=None, shape=(1, 2)):
    prefix = new_prefix()
    paddle.jit.save(net or paddle.nn.Linear(2, 2), prefix, [paddle.static.InputSpec(shape)])
    return prefix


def files_of(prefix):
    suffix = ".json" if os.path.exists(prefix + ".json") else ".pdmodel"
    return prefix + suffix, prefix + ".pdiparams"


def predict(predictor, array):
    predictor.get_input_handle(predictor.get_input_names()[0]).copy_from_cpu(array)
    predictor.run()
    return predictor.get_output_handle(predictor.get_output_names()[0]).copy_to_cpu()
