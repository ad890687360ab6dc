"""Gives each case the same random numbers in every column."""

from __future__ import annotations

import functools
from typing import Any, Callable


class Seeds:
    """A generator that the project has seeded is left alone, so that its draws stay."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._unclaimed: list[Callable[[int], object]] = []

    def add(self, module: Any) -> None:
        seed = module.seed

        @functools.wraps(seed)
        def claim(*args: Any, **kwargs: Any) -> Any:
            if seed in self._unclaimed and any(
                one is not None for one in (*args, *kwargs.values())
            ):
                self._unclaimed.remove(seed)
            return seed(*args, **kwargs)

        module.seed = claim
        self._unclaimed.append(seed)
        seed(self._seed)

    def reset(self) -> None:
        for seed in self._unclaimed:
            seed(self._seed)
