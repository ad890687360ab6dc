"""One case for each loader, which names the finding that explains its failure."""

from __future__ import annotations

import sys
import unittest
from typing import Callable

import paddle

from .._same import same
from .job import Description, Job, pir_api, release
from .loaders import LOADERS


def _obstacles(model: Description, loader: str) -> list[Description]:
    """The findings that `model inspect` expects to stop this loader in this column."""
    rows = [row for row in model["loads"] if row["pir_api"] == pir_api()]
    reached = [row for row in rows if release(row["paddle"]) <= release(paddle.__version__)]
    row = reached[-1] if reached else rows[0]
    return [model["findings"][place] for place in row["obstacles"][loader]]


def _guesses(job: Job, loader: str) -> list[Description]:
    """Causes that the files alone do not show."""
    model = job.model()
    if model["format"] == "legacy":
        known = {"feed", "fetch", *paddle.base.core.get_all_op_names()}
        unknown = ", ".join(op for op in model["op_counts"] if op not in known)
        if unknown:
            message = f"This Paddle has no op {unknown}."
            cure = "Load the library that defines it, or use the Paddle that saved the model."
            return [{"id": "unknown-op", "message": message, "cure": cure}]
    shapes = " and ".join(job.guessed_shapes())
    if shapes and loader != "paddle.load":
        message = f"The model leaves sizes open, and may not accept the guess {shapes}."
        return [{"id": "guessed-shape", "message": message, "cure": "Give them with --shape."}]
    return []


def _text(findings: list[Description]) -> str:
    return "\n".join(f"{one['id']}: {one['message']}\nCure: {one['cure']}" for one in findings)


def _try_loader(job: Job, loader: str) -> None:
    model = job.model()
    obstacles = _obstacles(model, loader)
    if obstacles:
        # Before the attempt, so that the log of a crash has it too.
        print(f"Expected to fail. {_text(obstacles)}", file=sys.stderr, flush=True)
    try:
        value = LOADERS[loader](model, job.inputs())
    except Exception as error:
        causes = obstacles or _guesses(job, loader)
        if not causes:
            raise
        raise AssertionError(_text(causes)) from error
    # Wrong values that are wrong alike in every column would otherwise pass.
    faults = [finding for finding in obstacles if finding["severity"] == "error"]
    if faults:
        raise AssertionError(_text(faults))
    same("parameters" if loader == "paddle.load" else "outputs", value, **job.tolerance)


def _method(job: Job, loader: str) -> Callable[[unittest.TestCase], None]:
    return lambda _: _try_loader(job, loader)


def load_cases(test_file: str) -> type[unittest.TestCase]:
    job = Job(test_file)
    methods = {f"test_{name.replace('.', '_')}": _method(job, name) for name in LOADERS}
    return type("Model", (unittest.TestCase,), methods)
