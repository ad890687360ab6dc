"""Relates the code that to_static generates from a function's AST to the source."""

from __future__ import annotations

import sys
from typing import TypeVar

Function = TypeVar("Function")


def is_converted(file: str) -> bool:
    return "/to_static_tmp/" in file


def before_conversion(file: str, line: int) -> tuple[str, int] | None:
    origins = sys.modules["paddle.jit.dy2static.origin_info"].global_origin_info_map
    found = origins.get((file, line))
    return (found.location.filepath, found.location.lineno) if found else None


def never_converted(function: Function) -> Function:
    """to_static converts each function that it meets, unless that is in a module of Paddle's."""
    function.__module__ = "paddle.base"
    return function
