"""Turns a legacy model into PIR with Paddle's translator, and checks it in a PIR process."""

from __future__ import annotations

import os
import shutil
import unittest
from typing import Any

import paddle

from .._run_in import run_in
from .._same import differences
from .job import Arrays, Description, Job, release
from .loaders import load_inference_model, static_model


def _replace_feeds(program: Any) -> None:
    """The translator keeps legacy feed ops, where PIR's loaders expect data ops."""
    block = program.global_block()
    feeds = [op for op in block.ops if op.name() == "pd_op.feed"]
    for feed in sorted(feeds, key=lambda op: op.attrs()["col"]):
        fed = feed.result(0)
        with paddle.static.program_guard(program):
            value = paddle.static.data(feed.attrs()["name"], fed.shape, fed.dtype)
        value.get_defining_op().move_before(feed)
        fed.replace_all_uses_with(value)
        block.remove_op(feed)


def _translate(model: Description, prefix: str) -> None:
    with static_model(model) as (executor, legacy, _), paddle.pir_utils.IrGuard():
        program = paddle.pir.translate_to_pir(legacy.desc)
        _replace_feeds(program)
        # save_inference_model would rename the outputs.
        folder, name = os.path.split(prefix)
        os.makedirs(folder, exist_ok=True)
        paddle.base.core.serialize_pir_program(program, prefix + ".json", True, False, True)
        paddle.static.save_vars(executor, folder, program, filename=name + ".pdiparams")


def _run_saved(prefix: str, has_params: bool, inputs: Arrays) -> Any:
    model = {
        "format": "pir",
        "path": prefix + ".json",
        "params_storage": "combined",
        "params_path": prefix + ".pdiparams" if has_params else None,
        "info_path": None,
    }
    return load_inference_model(model, inputs)


def _convert(job: Job) -> None:
    if release(paddle.__version__) < (3, 0):
        raise AssertionError(f"Paddle {paddle.__version__} cannot write PIR; use Paddle 3")
    model, inputs, prefix = job.model(), job.inputs(), str(job.folder / "pir/model")
    expected = load_inference_model(model, inputs)
    # Each in a process of its own: the translation leaves this one's mode, and the check must not
    # find the parameters in memory.
    run_in(_translate, model, prefix)
    found = run_in(_run_saved, prefix, bool(model["params"]), inputs, mode="pir")
    sides: dict[str, object] = {"the legacy model": expected, "the PIR model": found}
    lines = differences("outputs", sides, **job.tolerance)
    if lines:
        raise AssertionError(lines[0])
    shutil.rmtree(job.folder / "agreed", ignore_errors=True)
    os.rename(job.folder / "pir", job.folder / "agreed")


def translation_case(test_file: str) -> type[unittest.TestCase]:
    job = Job(test_file)
    return type("Model", (unittest.TestCase,), {"test_translation": lambda _: _convert(job)})
