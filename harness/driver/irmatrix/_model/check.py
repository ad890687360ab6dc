"""One case for each loader, which holds it against the unoptimised graph."""

from __future__ import annotations

import sys
import unittest

import paddle

from .._modes import API, read_flag
from .._same import same
from .failing_op import failing_op
from .first_op import first_op
from .inputs import Inputs
from .job import Description, Job, KnownFailure, OtherColumn, Unsupported, obstacles
from .loaders import LOADERS
from .narrow import find_remedy
from .reference import Reference
from .runner import answer_command
from .runs import Run, RunFailed, call, outputs_of

_REFERENCE = "the unoptimised graph"
_OTHER_SIZES = (64, 224, 48, 640)
RANDOM = "the outputs were not compared, because the model draws random numbers"


def _text(findings: list[Description]) -> str:
    return "\n".join(f"{one['id']}: {one['message']}\nCure: {one['cure']}" for one in findings)


def _blame(findings: list[Description]) -> KnownFailure:
    first = findings[0]
    cause = {"id": first["id"], "summary": first["message"], "cure": first["cure"]}
    return KnownFailure([_text(findings)], cause)


def _without_reference(run: Run, failure: RunFailed) -> Exception:
    """A guessed shape is the cause only if the graph runs on another."""
    guess = " and ".join(run.inputs.guessed_shapes())
    for size in _OTHER_SIZES if guess else ():
        inputs = run.inputs._replace(open_size=size)
        try:
            outputs_of(run._replace(inputs=inputs))
        except RunFailed:
            continue
        options = " ".join(f"--shape {shape}" for shape in inputs.guessed_shapes())
        message = f"The model leaves sizes open, and does not accept the guess {guess}."
        cure = f"Give its real sizes. It runs with {options}."
        return _blame([{"id": "guessed-shape", "message": message, "cure": cure}])
    hint = (
        f"\nHint: it was fed {guess}. Other sizes that were tried fail too; "
        "--shape or --input gives the real ones."
    )
    return AssertionError(f"{run.label} does not run: {failure}{hint if guess else ''}")


def reference_for(job: Job, run: Run) -> Reference:
    try:
        return Reference(job, run)
    except RunFailed as failure:
        raise _without_reference(run, failure) from failure.__cause__


def _confirmed(finding: Description, model: Description) -> Description | None:
    """A custom op's library may be loaded after all, and the failure be another."""
    if finding["id"] != "unknown-op" or model["format"] != "legacy":
        return finding
    known = {"feed", "fetch", *paddle.base.core.get_all_op_names()}
    ops = ", ".join(op for op in model["unknown_ops"] if op not in known)
    return {**finding, "message": f"This Paddle has no op {ops}."} if ops else None


def _load_despite(model: Description, inputs: Inputs, loader: str, places: list[int]) -> None:
    """Raises, unless `model inspect` was wrong to expect a failure."""
    expected = [model["findings"][place] for place in places]
    # Before the attempt, so that a crash has them too.
    answer_command(format=model["format"], findings=places)
    print(f"Expected to fail. {_text(expected)}", file=sys.stderr, flush=True)
    try:
        LOADERS[loader](model, inputs.arrays(model))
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
    run = run.as_users_get_it()
    cause = details = None
    try:
        mismatches = reference.compare(run, outputs_of(run))
        if not mismatches:
            return None
        if reference.is_random():
            raise unittest.SkipTest(RANDOM)
        found = first_op(reference, run, mismatches[0])
        text, act, op, details = mismatches[0].text, "computes wrong values", *found
    except RunFailed as failure:
        text, act, op, cause = str(failure), "fails", failing_op(run), failure.__cause__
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
    lines = [text, known["summary"], remedy and f"Cure: {remedy.cure}"]
    fault = KnownFailure([*filter(None, lines)], known, details)
    fault.__cause__ = cause
    return fault


def _check_python_loader(reference: Reference, run: Run) -> None:
    outputs = LOADERS[run.loader](run.model, run.inputs.arrays(run.model))
    mismatches = reference.compare(run, outputs)
    if mismatches and reference.is_random():
        raise unittest.SkipTest(RANDOM)
    if mismatches:
        unknown = "The first op that differs is not known: only the predictor shows its ops."
        raise AssertionError(f"{mismatches[0].text}\n{unknown}")


def _uses_pir(_: Run | None = None) -> bool:
    return bool(read_flag(API))


def _explain_columns(job: Job, other: OtherColumn, own: Run) -> None:
    theirs = own._replace(label=other["name"], paddle=other["paddle"], mode=other["mode"])
    reference = Reference(job, theirs._replace(model=job.models[call(_uses_pir, theirs)]))
    own = own._replace(label=other["own_name"], inputs=reference.run.inputs)
    for mismatch in reference.compare(own, outputs_of(own))[:1]:
        found = first_op(reference, own, mismatch)
        cause = {"id": "op-differs", "summary": found.text} if found.details else None
        raise KnownFailure([mismatch.text], cause, found.details)


def run_case(job: Job, loader: str) -> None:
    model = job.models[_uses_pir()]
    plain = Run(_REFERENCE, model, Inputs(model["inputs"], job.seed))
    if job.other_column:
        return _explain_columns(job, job.other_column, plain)
    expected = obstacles(model, loader, paddle.__version__, _uses_pir())
    if expected:
        _load_despite(model, plain.inputs, loader, expected)
    if loader == "paddle.load":
        return same("parameters", LOADERS[loader](model, {}))
    reference = reference_for(job, plain)
    if loader != "predictor":
        _check_python_loader(reference, Run(loader, model, reference.run.inputs, (), loader))
    elif fault := predictor_fault(reference, reference.run):
        raise fault
    if reference.is_blank():
        raise unittest.SkipTest(reference.why_blank())
    return reference.hand_to_columns()
