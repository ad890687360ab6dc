"""What the command hands over: the model as `model inspect --json` describes it, and options."""

from __future__ import annotations

import json
from itertools import product
from pathlib import Path
from typing import Any, TypedDict

from .._base.versions import release

Description = dict[str, Any]
Arrays = dict[str, Any]

_CASES = {
    "check": ["jit.load", "load_inference_model", "paddle.load", "predictor"],
    "diff": ["outputs"],
    "translate": ["translation"],
}


class Tensor(TypedDict, total=False):
    name: str
    dtype: str
    shape: list[int]
    source: dict[str, str]  # the `file` and `key` of an array that the user gave


class Given(Tensor, total=False):
    option: str


class OtherColumn(TypedDict):
    """The runner has seen that its outputs differ from this column's, and asks for the op."""

    paddle: str
    mode: str
    name: str
    own_name: str


class KnownFailure(Exception):
    """With the cell's `cause` and `difference`. The first of its lines says what was `found`."""

    def __init__(
        self, lines: list[str], cause: Description | None, difference: Description | None = None
    ) -> None:
        super().__init__("\n".join(lines))
        self.found, self.cause, self.difference = lines[0], cause, difference


class Unsupported(Exception):
    """Paddle has no way to do this in this column."""


def input_named(inputs: list[Tensor], name: str) -> Tensor | None:
    """Without a name, the only input."""
    if not name:
        return inputs[0] if len(inputs) == 1 else None
    return next((tensor for tensor in inputs if tensor["name"] == name), None)


def obstacles(model: Description, loader: str, version: str, under_pir: bool) -> list[int]:
    """The places of the findings that `model inspect` expects to stop this loader."""
    rows = [row for row in model["loads"] if row["pir_api"] == under_pir]
    reached = [row for row in rows if release(row["paddle"]) <= release(version)]
    row = reached[-1] if reached else rows[0]
    return list(row["obstacles"][loader])


class Job:
    def __init__(self, path: str, other_column: OtherColumn | None = None) -> None:
        job = json.loads(Path(path).read_bytes())
        self.folder = Path(path).parent
        self.other_column = other_column
        self.task: str = job["task"]
        self.cases = _CASES[self.task]
        # A and B, or the models that a legacy and a PIR column would pick.
        self.models: list[Description] = job["models"]
        self.seed: int = job["seed"]
        self.rtol: float | None = job["rtol"]
        self.atol: float | None = job["atol"]
        self.interpreters: list[Description] = job["interpreters"]
        for model, given in product(self.models, job["given"] or ()):
            if tensor := input_named(model["inputs"], given["name"]):
                tensor.update(given | {"name": tensor["name"], "dtype": tensor["dtype"]})
