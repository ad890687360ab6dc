"""What the catalogue's examples share."""

import contextlib

import irmatrix
import numpy as np
import paddle

ROW = np.array([[1, -2]], "float32")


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


def export(folder, net=None, shape=(1, 2)):
    prefix = f"{folder}/net"
    paddle.jit.save(net or paddle.nn.Linear(2, 2), prefix, [paddle.static.InputSpec(shape)])
    return prefix


def export_with_paddle_2(folder):
    return irmatrix.run_in(export, str(folder), paddle="2.6.2", mode="legacy")


def configure(prefix, suffix=None):
    suffix = suffix or (".pdmodel" if paddle.__version__ < "3" else ".json")
    return paddle.inference.Config(prefix + suffix, prefix + ".pdiparams")


def feed(predictor, array):
    predictor.get_input_handle(predictor.get_input_names()[0]).copy_from_cpu(array)
    return predictor


def output_of(predictor):
    return predictor.get_output_handle(predictor.get_output_names()[0]).copy_to_cpu()
