"""The order of Paddle's versions."""

from __future__ import annotations

import re

_NEWEST = (999, 0, 0)


def release(version: str) -> tuple[int, ...]:
    """Three numbers. A source build calls itself 0.0.0, and counts as the newest."""
    numbers = tuple(int(number) for number in re.findall(r"\d+", version)[:3])
    return (*numbers, 0, 0)[:3] if any(numbers) else _NEWEST
