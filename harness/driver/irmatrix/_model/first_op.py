"""Names the op at which two runs of a model part."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from .job import Description
from .op_trace import trace
from .reference import Mismatch, Reference
from .runner import compare
from .runs import NO_ONEDNN, Run, RunFailed, call, unpack

_MAX_POINTS = 2000


class FirstOp(NamedTuple):
    text: str  # whole sentences
    details: Description | None = None  # for the page and for --json


def _tensor_name(tensor: Description) -> str:
    return str(tensor["name"] or f"the result of op {tensor['number']}")


def _describe(found: Description, runs: list[Run], traces: list[Description]) -> Description:
    tensors = traces[found["side"]]["tensors"]
    tensor = tensors[found["tensor"]]
    return {
        "type": tensor["op"],
        "number": tensor["number"],
        "name": _tensor_name(tensor),
        "in": runs[found["side"]].label,
        "inputs": [_tensor_name(tensors[place]) for place in tensor["inputs"]],
        "changed_parameters": [tensors[place]["name"] for place in found["changed"]],
    }


def _sentence(op: Description, found: Description, traces: list[Description]) -> str:
    name = traces[found["side"]]["tensors"][found["tensor"]]["name"]
    made = f" and makes {name}" if name else ""
    reads = ", ".join(op["inputs"]) or "no tensor"
    return f"{op['type']}, op {op['number']} of {op['in']}, which reads {reads}{made}"


def _whole_tensors(found: Description, runs: list[Run], unordered: bool) -> list[Any]:
    """The op's result and its twin, in the runs' order. A summary would understate the error."""
    places = [found["twin"], found["tensor"]] if found["side"] else [found["tensor"], found["twin"]]
    kept = [call(trace, run, 0, unordered, place)["kept"] for run, place in zip(runs, places)]
    flat = [unpack(packed).reshape(-1) for packed in kept]
    return [np.sort(array) if unordered else array for array in flat]


def _measure(found: Description, runs: list[Run], unordered: bool) -> tuple[str, float | None]:
    if found["twin"] is None:
        return f"No tensor of {runs[1 - found['side']].label} has the size of its result.", None
    whole = _whole_tensors(found, runs, unordered)
    first, second = (array.astype(np.result_type(array, "float64")) for array in whole)
    with np.errstate(all="ignore"):
        equal = (first == second) | (np.isnan(first) & np.isnan(second))
        gaps = np.where(equal, 0, np.nan_to_num(np.abs(first - second), nan=np.inf, posinf=np.inf))
    worst = gaps.argmax()
    error = float(gaps[worst])
    values = f"{first[worst]:.6g} in {runs[0].label} becomes {second[worst]:.6g}"
    text = f"Its largest error is {error:.3g}, where {values}."
    return text, error if math.isfinite(error) else None


def _thinned(points: list[list[Any]]) -> list[list[Any]]:
    """The worst of each stretch, so that the page stays small."""
    size = math.ceil(len(points) / _MAX_POINTS) or 1
    stretches = (points[start : start + size] for start in range(0, len(points), size))
    return [max(one, key=lambda at: math.inf if at[1] is None else at[1]) for one in stretches]


def _find(reference: Reference, run: Run, output: int) -> FirstOp:
    runs = [reference.run, run]
    unordered = NO_ONEDNN not in run.settings
    outputs = [output, reference.places_in(run.model)[output]]
    traces = [call(trace, one, place, unordered) for one, place in zip(runs, outputs)]
    if any(one["output"] is None or "op" not in one["tensors"][one["output"]] for one in traces):
        raise RunFailed("Paddle shows no op that makes the output")
    # Passes fold parameters into each other, so only those of two files can be said to differ.
    files = {one.model["params_path"] or one.model["path"] for one in runs}
    about = {"name": "trace", "own_parameters": len(files) > 1}
    summaries = [one.pop("summaries") for one in traces]
    answer = compare("compare_ops", *zip((one | about for one in traces), summaries))
    found = answer["op"]
    if found["error"] == 0:
        raise RunFailed("the summaries of the two runs' tensors are equal")
    op, counterpart = (_describe(one, runs, traces) for one in (found, answer["counterpart"]))
    measured, error = _measure(found, runs, unordered)
    start = "The error grows slowly, as rounding does, from" if found["gradual"] else None
    parts = [f"{start or 'The first op that differs is'} {_sentence(op, found, traces)}."]
    parts += [f"The parameter {name} differs." for name in op["changed_parameters"]]
    parts.append(measured)
    if counterpart["type"] != op["type"]:
        start = _sentence(counterpart, answer["counterpart"], traces)
        parts.append(f"On the other side, the same work starts at {start}.")
    tensors = traces[found["side"]]["tensors"]
    points = [[tensors[at]["number"], gap, tensors[at]["op"]] for at, gap in answer["errors"]]
    details = {
        "op": {**op, "error": error},
        "counterpart": counterpart,
        "gradual": found["gradual"],
        "errors": _thinned(sorted(points, key=lambda point: point[0])),
    }
    return FirstOp(" ".join(parts), details)


def first_op(reference: Reference, run: Run, mismatch: Mismatch) -> FirstOp:
    if mismatch.output is None:
        return FirstOp("")
    try:
        return _find(reference, run, mismatch.output)
    except RunFailed as failure:
        return FirstOp(f"The first op that differs is not known: {failure}.")
