"""What the command hands over: the model as `model inspect --json` describes it, and options."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import numpy as np
import paddle

Description = dict[str, Any]
Arrays = dict[str, Any]

# For dimensions that neither the model nor --shape fixes. Many image models divide by 32.
_BATCH, _OTHER = 1, 32


def pir_api() -> bool:
    return bool(paddle.get_flags("FLAGS_enable_pir_api")["FLAGS_enable_pir_api"])


def release(version: str) -> tuple[int, ...]:
    """Major and minor. A source build calls itself 0.0.0, and counts as the newest."""
    major, minor = map(int, version.split(".")[:2])
    return (major, minor) if major else (1000, 0)


def _random(generator: Any, dtype: str, shape: list[int]) -> Any:
    if dtype == "bfloat16":  # Paddle takes its bits as uint16
        return (_random(generator, "float32", shape).view("uint32") >> 16).astype("uint16")
    if np.dtype(dtype).kind in "biu":  # often indices, and 0 and 1 are in any range
        return generator.randint(0, 2, shape).astype(dtype)
    return generator.uniform(-1, 1, shape).astype(dtype)


class Job:
    def __init__(self, test_file: str) -> None:
        self.folder = Path(test_file).parent
        job = json.loads(Path(test_file).with_suffix(".json").read_bytes())
        self._models: dict[str, Description] = job["models"]
        self._seed: int = job["seed"]
        self.tolerance: dict[str, float] = job["tolerance"]

    def model(self) -> Description:
        """A prefix that has both formats means the one that this column's Paddle would pick."""
        return self._models["pir" if pir_api() else "legacy"]

    def _shape(self, tensor: Description) -> list[int]:
        open_sizes = [_BATCH] + [_OTHER] * len(tensor["shape"])
        default = [n if n >= 0 else fill for n, fill in zip(tensor["shape"], open_sizes)]
        return list(self.model()["shapes"].get(tensor["name"], default))

    def inputs(self) -> Arrays:
        """The same in every column: RandomState's stream does not depend on NumPy's version."""
        generator = np.random.RandomState(self._seed)
        return {
            tensor["name"]: _random(generator, tensor["dtype"], self._shape(tensor))
            for tensor in self.model()["inputs"]
        }

    def guessed_shapes(self) -> list[str]:
        return [
            f"{tensor['name']}={','.join(map(str, self._shape(tensor)))}"
            for tensor in self.model()["inputs"]
            if tensor["name"] not in self.model()["shapes"]
            and min(tensor["shape"][1:], default=0) < 0
        ]
