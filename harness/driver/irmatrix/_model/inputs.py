"""The arrays that a model is fed. Each process makes them anew, and gets the same."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from .job import Arrays, Description, Tensor

# For dimensions that neither the model nor --shape fixes. Many image models divide by 32.
_BATCH, OPEN_SIZE = 1, 32
# Floats come from the first of these ranges in which the outputs are not all zeros.
RANGES = ((-1, 1), (0, 1), (-8, 8), (0, 255))


def _cast(array: Any, dtype: str) -> Any:
    if dtype != "bfloat16":
        return np.asarray(array, dtype, order="C")
    if array.dtype == "uint16":  # Paddle takes its bits as uint16
        return array
    return (np.asarray(array, "float32", order="C").view("uint32") >> 16).astype("uint16")


def _read(source: dict[str, str]) -> Any:
    stored = np.load(source["file"], allow_pickle=False)
    return stored[source["key"]] if source["key"] else stored


class Inputs(NamedTuple):
    tensors: list[Tensor]
    seed: int
    bounds: tuple[int, int] = RANGES[0]
    open_size: int = OPEN_SIZE

    def _shape(self, tensor: Tensor) -> list[int]:
        fills = [_BATCH] + [self.open_size] * len(tensor["shape"])
        return [size if size >= 0 else fill for size, fill in zip(tensor["shape"], fills)]

    def _array(self, generator: Any, tensor: Tensor) -> Any:
        if "source" in tensor:
            return _read(tensor["source"])
        if "float" in tensor["dtype"] or "complex" in tensor["dtype"]:
            return generator.uniform(*self.bounds, self._shape(tensor))
        return generator.randint(0, 2, self._shape(tensor))  # often indices, so in any range

    def arrays(self, model: Description) -> Arrays:
        """RandomState's stream does not depend on NumPy's version."""
        generator = np.random.RandomState(self.seed)
        made = {tensor["name"]: self._array(generator, tensor) for tensor in self.tensors}
        ordered = in_order_of([tensor["name"] for tensor in model["inputs"]], made)
        return {
            tensor["name"]: _cast(array, tensor["dtype"])
            for tensor, array in zip(model["inputs"], ordered)
        }

    def guessed_shapes(self) -> list[str]:
        return [
            f"{tensor['name']}={','.join(map(str, self._shape(tensor)))}"
            for tensor in self.tensors
            if min(tensor["shape"][1:], default=0) < 0
        ]

    def are_all_given(self) -> bool:
        return all("source" in tensor for tensor in self.tensors)


def in_order_of(names: list[str], named: dict[str, Any]) -> list[Any]:
    """Two models' tensors pair by name if the names are the same, and otherwise by position."""
    return [named[name] for name in names] if sorted(names) == sorted(named) else [*named.values()]
