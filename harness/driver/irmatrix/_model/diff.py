"""Runs two exports on the same inputs, each under a Paddle that can load it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Callable, TypeVar

from .first_op import first_op
from .inputs import Inputs, in_order_of
from .job import Description, Job, Tensor, obstacles
from .reference import Reference, largest_size
from .runner import answer_command
from .runs import Run, RunFailed, outputs_of

Result = TypeVar("Result")


def _shared_inputs(job: Job) -> Inputs:
    """A size that one model leaves open is the other's."""
    first, second = (model["inputs"] for model in job.models)
    twins = in_order_of([one["name"] for one in first], {one["name"]: one for one in second})
    tensors: list[Tensor] = []
    for own, twin in zip(first, twins):
        shape = [size if size >= 0 else other for size, other in zip(own["shape"], twin["shape"])]
        tensors.append(twin | own | {"shape": shape})
    return Inputs(tensors, job.seed)


def _runs(job: Job, side: int, inputs: Inputs) -> Iterator[Run]:
    """A prefers the first Paddle and B the last, and each puts off those that should fail."""
    model = job.models[side]
    is_pir = model["format"] == "pir"
    ordered = job.interpreters[:: -1 if side else 1]
    for python in sorted(
        ordered,
        key=lambda one: (bool(obstacles(model, "predictor", one["version"], is_pir)), one["spare"]),
    ):
        yield Run("AB"[side], model, inputs, paddle=python["label"], mode=model["format"])


def _first_that_runs(runs: Iterator[Run], start: Callable[[Run], Result]) -> tuple[Run, Result]:
    failures = []
    for run in runs:
        try:
            return run, start(run)
        except RunFailed as failure:
            failures.append(f"{run.label} does not run under Paddle {run.paddle}: {failure}")
    raise RunFailed("; ".join(failures))


def _compare(job: Job) -> Description:
    _, reference = _first_that_runs(
        _runs(job, 0, _shared_inputs(job)), lambda run: Reference(job, run)
    )
    run, outputs = _first_that_runs(_runs(job, 1, reference.run.inputs), outputs_of)
    mismatches = reference.compare(run, outputs)
    texts = {mismatch.output: mismatch.text for mismatch in mismatches}
    answer: Description = {
        "same": not mismatches,
        "a_paddle": reference.run.paddle,
        "b_paddle": run.paddle,
        "outputs": [
            {
                "name": tensor["name"],
                "scale": largest_size(output),
                "difference": texts.get(place, texts.get(None)),
            }
            for place, (tensor, output) in enumerate(
                zip(job.models[0]["outputs"], reference.outputs)
            )
        ],
        "first_op": None,
        "note": None,
    }
    if mismatches and reference.is_random():
        answer.update(
            same=None, note="the outputs cannot be compared, because A draws random numbers"
        )
    elif mismatches:
        found = first_op(reference, run, mismatches[0])
        answer.update(note=found.text or None, first_op=found.details and found.details["op"])
    elif reference.is_blank():
        answer.update(same=None, note=reference.why_blank())
    return answer


def run_case(job: Job, _: str) -> None:
    try:
        answer_command(**_compare(job))
    except RunFailed as failure:
        answer_command(error=str(failure))
