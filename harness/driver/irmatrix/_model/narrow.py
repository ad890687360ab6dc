"""Finds, by trying them, the smallest change to a Config that makes the predictor right."""

from __future__ import annotations

import time
from typing import NamedTuple

from .loaders import Setting
from .reference import Reference
from .runs import NO_ONEDNN, NO_OPTIMISATION, UNOPTIMISED, Run, passes_of

_MAX_SECONDS = 45
_MAX_PASSES = 2  # more than these are no smaller a change than turning them all off


class Remedy(NamedTuple):
    id: str
    culprit: str  # fits "The fault is in ..."
    cure: str


def _code(settings: tuple[Setting, ...]) -> str:
    return "; ".join(setting.code() for setting in settings)


def _without(passes: list[str]) -> tuple[Setting, ...]:
    return tuple(Setting("delete_pass", (name,)) for name in passes)


def _passes_at_fault(reference: Reference, run: Run) -> list[str]:
    """Bisects for the shortest start of the list whose deletion helps. Its last pass is needed."""
    deadline = time.monotonic() + _MAX_SECONDS

    def helps(passes: list[str]) -> bool:
        in_time = time.monotonic() < deadline
        return in_time and reference.agrees_with(run._replace(settings=_without(passes)))

    # These only prepare the graph, and the predictor cannot run without them.
    candidates = [name for name in passes_of(run) if "shadow" not in name]
    needed: list[str] = []
    if not candidates or not helps(candidates):
        return []
    while candidates and len(needed) < _MAX_PASSES:
        low, high = 0, len(candidates)
        while high - low > 1:
            middle = (low + high) // 2
            # From the end, since a later pass builds on an earlier one and is the narrower.
            low, high = (low, middle) if helps(needed + candidates[-middle:]) else (middle, high)
        needed.append(candidates[-high])
        candidates = candidates[len(candidates) - high + 1 :]
        if helps(needed):
            return needed
    return []


def find_remedy(reference: Reference, run: Run) -> Remedy | None:
    """`run` is the predictor as users get it, which has failed or given other outputs."""
    tries = [
        ("predictor-onednn", "oneDNN, which is on by default", (NO_ONEDNN,)),
        ("predictor-optimisation", "IR optimisation, which is on by default", (NO_OPTIMISATION,)),
        (
            "predictor-optimisation",
            "oneDNN and in IR optimisation, each on by default",
            UNOPTIMISED,
        ),
    ]
    working = (one for one in tries if reference.agrees_with(run._replace(settings=one[2])))
    found = next(working, None)
    if not found:
        return None
    name, culprit, settings = found
    passes = _passes_at_fault(reference, run)
    start, seen = "Before create_predictor, add", "The outputs were right with"
    if not passes:
        return Remedy(name, culprit, f"{start}: {_code(settings)}  # {seen} this.")
    cure = f"{start}: {_code(_without(passes))}  # {seen} this, and with {_code(settings)} instead."
    return Remedy(name, f"the pass {' with '.join(passes)}, a part of {culprit}", cure)
