"""Gives each case the same random numbers in every column."""

from __future__ import annotations

import functools
from typing import Any, Callable
from zlib import crc32


def seed_for(seed: int, name: str) -> int:
    return crc32(ascii(name).encode(), seed) >> 1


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

    def reset(self, name: str) -> None:
        """Each step has a seed of its own, or a case would draw what its fixture has drawn."""
        for seed in self._unclaimed:
            seed(seed_for(self._seed, name))
