"""Runs a function through to_static, and makes sure that Paddle did not just run it eagerly."""

from contextlib import ExitStack, contextmanager
from unittest import mock

import irmatrix
import numpy as np
import paddle
from graphs import assert_all_close, run_eager
from paddle.jit.dy2static import partial_program, pir_partial_program


def step(x):
    """About x + 1, in more than the ten ops below which sot_mgs10 leaves a graph to eager mode."""
    return x + 1 + ((((x * 0.1 + 0.2) * x + 0.3) * x + 0.4) * x + 0.5) * 0.001


@contextmanager
def graphs_run():
    """Gives a list that gains "legacy" or "pir" each time to_static runs a program of that IR."""
    seen = []

    def spy(original, ir):
        def run(*args, **kwargs):
            before = len(seen)
            result = original(*args, **kwargs)
            seen[before:] = [ir]  # once, though one of the two calls may use the other
            return result

        return run

    with ExitStack() as patches:
        for ir, module in ("legacy", partial_program), ("pir", pir_partial_program):
            layer = module.PartialProgramLayer
            for call in "__call__", "sot_call":
                patches.enter_context(mock.patch.object(layer, call, spy(getattr(layer, call), ir)))
        yield seen


@contextmanager
def must_run_a_graph():
    """Fails unless a program ran, and each that ran was of the cell's IR."""
    with graphs_run() as seen:
        yield
    ir = "pir" if irmatrix.mode() == "pir" else "legacy"
    np.testing.assert_equal(sorted(set(seen)), [ir], f"expected {ir} graphs to run, saw {seen}")


def assert_translates(function, *arrays, backward=False):
    """to_static(function) runs as a graph, and gives what the function gives eagerly."""
    with must_run_a_graph():
        translated = run_eager(paddle.jit.to_static(function), *arrays, backward=backward)
    assert_all_close(translated, run_eager(function, *arrays, backward=backward))
