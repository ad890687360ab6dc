"""Names a call of the project in the same way in its source and at run time."""

from __future__ import annotations

import sys

from .facts import Position


def call_key(position: Position, is_operator: bool = False) -> str:
    """By its end, since Python begins a method's call at the line of its name."""
    line, end_line, start, end = position
    if end is None or sys.version_info < (3, 11):
        return str(line)
    return f"{end_line}:{end}:{start}" if is_operator else f"{end_line}:{end}"
