"""One case for each loader, which holds it against the unoptimised graph."""

from __future__ import annotations

import re
import sys
import unittest
from typing import Callable

import paddle

from .._same import same
from .._worker import column
from .._worker.outcome import KnownFailure, Unsupported
from .first_op import first_op
from .inputs import Inputs
from .job import Description, Job, obstacles, pir_api
from .loaders import LOADERS
from .narrow import find_remedy
from .reference import Reference
from .runs import Run, RunFailed, call, outputs_of

_REFERENCE = "the unoptimised graph"
_OTHER_SIZES = (64, 224, 48, 640)
_RANDOM = "the outputs were not compared, because the model draws random numbers"


def _text(findings: list[Description]) -> str:
    return "\n".join(f"{one['id']}: {one['message']}\nCure: {one['cure']}" for one in findings)


def _blame(findings: list[Description]) -> KnownFailure:
    first = findings[0]
    cause = {"id": first["id"], "summary": first["message"], "cure": first["cure"]}
    return KnownFailure(_text(findings), cause)


def _inputs(job: Job) -> Inputs:
    return Inputs(job.model()["inputs"], job.seed)


def without_reference(run: Run, failure: RunFailed) -> AssertionError:
    """A guessed shape is the cause only if the graph runs on another."""
    for size in _OTHER_SIZES if run.inputs.guessed_shapes() else ():
        inputs = run.inputs._replace(open_size=size)
        try:
            outputs_of(run._replace(inputs=inputs))
        except RunFailed:
            continue
        guess = " and ".join(run.inputs.guessed_shapes())
        options = " ".join(f"--shape {shape}" for shape in inputs.guessed_shapes())
        message = f"The model leaves sizes open, and does not accept the guess {guess}."
        cure = f"Give its real sizes. It runs with {options}."
        return _blame([{"id": "guessed-shape", "message": message, "cure": cure}])
    guess = " and ".join(run.inputs.guessed_shapes())
    hint = (
        f"\nHint: it was fed {guess}. Other sizes that were tried fail too; "
        "--shape or --input gives the real ones."
    )
    return AssertionError(f"{run.label} does not run: {failure}{hint if guess else ''}")


def _confirmed(finding: Description, model: Description) -> Description | None:
    """A custom op's library may be loaded after all, and the failure be another."""
    if finding["id"] != "unknown-op" or model["format"] != "legacy":
        return finding
    known = {"feed", "fetch", *paddle.base.core.get_all_op_names()}
    named = re.findall(r"\w+", finding["message"])
    ops = ", ".join(op for op in model["op_counts"] if op in named and op not in known)
    return {**finding, "message": f"This Paddle has no op {ops}."} if ops else None


def _load_despite(job: Job, loader: str, expected: list[Description]) -> None:
    """Raises, unless `model inspect` was wrong to expect a failure."""
    model = job.model()
    # Before the attempt, so that the log of a crash has it too.
    print(f"Expected to fail. {_text(expected)}", file=sys.stderr, flush=True)
    try:
        LOADERS[loader](model, _inputs(job).arrays(model))
    except Exception as error:
        if [finding["id"] for finding in expected] == ["pir-paddle-load"]:
            raise Unsupported(f"{expected[0]['message']} {expected[0]['cure']}") from error
        causes = [*filter(None, (_confirmed(finding, model) for finding in expected))]
        if not causes:
            raise
        raise _blame(causes) from error
    # Wrong values that are wrong alike in every column would otherwise pass.
    faults = [finding for finding in expected if finding["severity"] == "error"]
    if faults:
        raise _blame(faults)


def predictor_fault(reference: Reference, run: Run) -> KnownFailure | None:
    """What is wrong with the predictor as users get it, if anything."""
    cause = details = None
    try:
        mismatches = reference.compare(run, outputs_of(run))
        if not mismatches:
            return None
        if reference.is_random():
            raise unittest.SkipTest(_RANDOM)
        found = first_op(reference, run, mismatches[0])
        text, act, op, details = mismatches[0].text, "computes wrong values", *found
    except RunFailed as failure:
        text, act, op, cause = str(failure), "fails", "", failure.__cause__
    remedy = find_remedy(reference, run)
    summary = f"The default predictor of Paddle {paddle.__version__} {act}."
    summary += (
        f" The fault is in {remedy.culprit}." if remedy else " No Config that was tried helps."
    )
    known = {
        "id": remedy.id if remedy else "predictor-fault",
        "summary": f"{summary} {op}".strip(),
        "cure": remedy and remedy.cure,
    }
    message = [text, known["summary"], remedy and f"Cure: {remedy.cure}"]
    fault = KnownFailure("\n".join(filter(None, message)), known, details)
    fault.__cause__ = cause
    return fault


def _check_python_loader(reference: Reference, run: Run) -> None:
    outputs = LOADERS[run.loader](run.model, run.inputs.arrays(run.model))
    mismatches = reference.compare(run, outputs)
    if mismatches and reference.is_random():
        raise unittest.SkipTest(_RANDOM)
    if mismatches:
        unknown = "The first op that differs is not known: only the predictor shows its ops."
        raise AssertionError(f"{mismatches[0].text}\n{unknown}")


def _uses_pir(run: Run) -> bool:
    return pir_api()


def _explain_columns(job: Job, column: Description) -> None:
    """The runner asks for this after it has seen that two columns' outputs differ."""
    theirs = Run(column["name"], {}, _inputs(job), paddle=column["paddle"], mode=column["mode"])
    reference = Reference(job, theirs._replace(model=job.models[call(_uses_pir, theirs)]))
    own = Run(column["own_name"], job.model(), reference.run.inputs)
    for mismatch in reference.compare(own, outputs_of(own))[:1]:
        found = first_op(reference, own, mismatch)
        cause = {"id": "op-differs", "summary": found.text} if found.details else None
        raise KnownFailure(mismatch.text, cause, found.details)


def _try_loader(job: Job, loader: str) -> None:
    model = job.model()
    if "column" in column.experiment:
        return _explain_columns(job, column.experiment["column"])
    expected = obstacles(model, loader, paddle.__version__, pir_api())
    if expected:
        _load_despite(job, loader, expected)
    if loader == "paddle.load":
        return same("parameters", LOADERS[loader](model, {}))
    plain = Run(_REFERENCE, model, _inputs(job))
    try:
        reference = Reference(job, plain)
    except RunFailed as failure:
        raise without_reference(plain, failure) from failure.__cause__
    label = "the default predictor" if loader == "predictor" else loader
    run = Run(label, model, reference.run.inputs, (), loader)
    fault = predictor_fault(reference, run) if loader == "predictor" else None
    if fault:
        raise fault
    if loader != "predictor":
        _check_python_loader(reference, run)
    if reference.is_blank():
        raise unittest.SkipTest(reference.why_blank())
    return reference.hand_to_columns()


def _method(job: Job, loader: str) -> Callable[[unittest.TestCase], None]:
    return lambda _: _try_loader(job, loader)


def load_cases(test_file: str) -> type[unittest.TestCase]:
    job = Job(test_file)
    methods = {f"test_{name.replace('.', '_')}": _method(job, name) for name in LOADERS}
    return type("Model", (unittest.TestCase,), methods)
