"""Runs the cases of a saved model. The file is the job that `irmatrix model` has written."""

from __future__ import annotations

import importlib
from unittest import SkipTest

from ..._base.protocol import Case, Request
from ..._model.job import Job, KnownFailure, Unsupported
from ..outcome import Outcome, from_exception
from ..reporter import Reporter, Step


def list_cases(request: Request) -> list[Case]:
    names = Job(request["file"]).cases
    return [{"name": f"Model.test_{name.replace('.', '_')}", "group": "Model"} for name in names]


def outcome_of(error: Exception) -> Outcome:
    if isinstance(error, SkipTest):
        return Outcome("skip", str(error))
    if isinstance(error, Unsupported):
        return Outcome("unsupported", str(error))
    if not isinstance(error, KnownFailure):
        return from_exception("fail" if isinstance(error, AssertionError) else "error", error)
    shown = AssertionError(str(error))
    shown.__cause__ = error.__cause__
    outcome = from_exception("fail", shown)
    known = {"cause": error.cause, "difference": error.difference}
    return outcome._replace(facts={**(outcome.facts or {}), "known": known})


def run(request: Request, reporter: Reporter) -> None:
    experiment = request.get("experiment")
    job = Job(request["file"], experiment.get("column") if experiment else None)
    task = importlib.import_module(f"irmatrix._model.{job.task}")
    for index in reporter.collected(list_cases(request)):
        reporter.begin(Step("case", "the case", [index]))
        try:
            task.run_case(job, job.cases[index])
        except Exception as error:
            reporter.report(outcome_of(error))
        else:
            reporter.report(Outcome("pass"))
