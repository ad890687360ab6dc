"""What the command hands over: the model as `model inspect --json` describes it, and options."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import paddle

from .._base.versions import release

Description = dict[str, Any]
Arrays = dict[str, Any]


def pir_api() -> bool:
    return bool(paddle.get_flags("FLAGS_enable_pir_api")["FLAGS_enable_pir_api"])


def obstacles(model: Description, loader: str, version: str, under_pir: bool) -> list[Description]:
    """The findings that `model inspect` expects to stop this loader."""
    rows = [row for row in model["loads"] if row["pir_api"] == under_pir]
    reached = [row for row in rows if release(row["paddle"]) <= release(version)]
    row = reached[-1] if reached else rows[0]
    return [model["findings"][place] for place in row["obstacles"][loader]]


class Job:
    def __init__(self, test_file: str) -> None:
        self.folder = Path(test_file).parent
        job = json.loads(Path(test_file).with_suffix(".json").read_bytes())
        self.models: list[Description] = job["models"]
        self.seed: int = job["seed"]
        self.rtol: float | None = job["rtol"]
        self.atol: float | None = job["atol"]
        self.interpreters: list[Description] = job["interpreters"]

    def model(self) -> Description:
        """A prefix that has both formats means the one that this column's Paddle would pick."""
        return self.models[pir_api()]
