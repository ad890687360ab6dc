"""The outputs of the unoptimised graph, which every other way to run the model must give."""

from __future__ import annotations

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from .._same import describe, same
from .inputs import RANGES, in_order_of
from .job import Description, Job
from .runner import compare
from .runs import Run, RunFailed, outputs_of

# rtol; the default atol is a tenth of it, times the output's largest element.
_RTOL = 1e-4
_NARROW_RTOL = {"float16": 1e-2, "bfloat16": 5e-2}


def as_numbers(array: Any, dtype: str) -> Any:
    """Paddle gives bfloat16 to NumPy as its bits."""
    if dtype == "bfloat16" and array.dtype == "uint16":
        return (array.astype("uint32") << 16).view("float32")
    return array


def largest_size(array: Any) -> float:
    sizes = np.abs(array if array.dtype.kind in "fc" else array.astype("float64"))
    return float(sizes.max(initial=0, where=np.isfinite(sizes)))


class Mismatch(NamedTuple):
    text: str
    output: int | None  # its place among the reference's; None if the counts differ


class Reference:
    def __init__(self, job: Job, run: Run) -> None:
        """Tries other inputs while the outputs are blank. Raises RunFailed."""
        self._job = job
        self.outputs: list[Any] = []
        self.run = run
        try:
            self._take(run)
        except RunFailed as failure:
            # The predictor lacks a few ops that the executor has.
            try:
                self._take(run._replace(loader="load_inference_model"))
            except RunFailed:
                raise failure from failure.__cause__
        first = self.run, self.outputs
        for bounds in () if run.inputs.are_all_given() else RANGES[1:]:
            if self.is_blank():
                with suppress(RunFailed):
                    self._take(self.run._replace(inputs=run.inputs._replace(bounds=bounds)))
        if self.is_blank():
            self.run, self.outputs = first

    def _take(self, run: Run) -> None:
        self.outputs = self._numbers(outputs_of(run), run.model)
        self.run = run

    @staticmethod
    def _numbers(outputs: list[Any], model: Description) -> list[Any]:
        dtypes = [tensor["dtype"] for tensor in model["outputs"]] + [""] * len(outputs)
        return [*map(as_numbers, outputs, dtypes)]

    def tolerance(self, place: int) -> dict[str, float | None]:
        output, rtol, atol = self.outputs[place], self._job.rtol, self._job.atol
        if output.dtype.kind not in "fc":
            return {"rtol": rtol, "atol": atol}
        declared = self.run.model["outputs"][place]["dtype"]
        usual = _NARROW_RTOL.get(declared, _NARROW_RTOL.get(output.dtype.name, _RTOL))
        rtol = usual if rtol is None else rtol
        return {"rtol": rtol, "atol": rtol / 10 * largest_size(output) if atol is None else atol}

    def _is_blank(self, place: int) -> bool:
        size, tolerance = largest_size(self.outputs[place]), self.tolerance(place)
        return size <= (tolerance["atol"] or 0) + (tolerance["rtol"] or 0) * size

    def is_blank(self) -> bool:
        """Whether a model that gave nothing but zeros would agree."""
        return all(map(self._is_blank, range(len(self.outputs))))

    def why_blank(self) -> str:
        if any(map(largest_size, self.outputs)):
            return (
                "the outputs were not compared, because all zeros would be within the tolerance; "
                "lower --atol or --rtol, or give real data with --input"
            )
        return (
            "the outputs were not compared, because they hold nothing but zeros, NaN or infinity "
            "on these inputs; give real data with --input"
        )

    def is_random(self) -> bool:
        return bool(self.compare(self.run, outputs_of(self.run, seed=2)))

    def places_in(self, model: Description) -> list[int]:
        """Where that model has each of the reference's outputs."""
        own = [tensor["name"] for tensor in self.run.model["outputs"]]
        places = {tensor["name"]: place for place, tensor in enumerate(model["outputs"])}
        is_named = len(places) == len(model["outputs"])
        return in_order_of(own, places) if is_named else [*range(len(model["outputs"]))]

    def compare(self, run: Run, outputs: list[Any]) -> list[Mismatch]:
        if len(outputs) != len(self.outputs):
            counts = f"{len(self.outputs)} in {self.run.label}, {len(outputs)} in {run.label}"
            return [Mismatch(f"the number of outputs differs: {counts}", None)]
        numbers = self._numbers(outputs, run.model)
        label = f"{run.label} again" if run.label == self.run.label else run.label
        return [
            Mismatch(line, place)
            for place, other in enumerate(self.places_in(run.model))
            for line in self._differences(place, label, numbers[other])
        ]

    def _differences(self, place: int, label: str, output: Any) -> list[str]:
        name, tolerance = f"outputs[{place}]", self.tolerance(place)
        own, other = (describe(name, one, **tolerance) for one in (self.outputs[place], output))
        own[0]["label"], other[0]["label"] = self.run.label, label
        return compare("compare", own, other)["differences"]

    def agrees_with(self, run: Run) -> bool:
        try:
            return not self.compare(run, outputs_of(run))
        except RunFailed:
            return False

    def hand_to_columns(self) -> None:
        for place, output in enumerate(self.outputs):
            same(f"outputs[{place}]", output, **self.tolerance(place))
