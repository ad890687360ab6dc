"""Is copied into an environment, and imported there under PYTHONDONTWRITEBYTECODE. uv compiles
nothing, so each process would compile the packages again. The user's own files still get none."""

from __future__ import annotations

import os
import sys
from importlib.machinery import SourceFileLoader
from types import CodeType

_SITE = os.path.dirname(__file__) + os.sep
_get_code = SourceFileLoader.get_code


def _get_and_keep_code(loader: SourceFileLoader, name: str) -> CodeType | None:
    if not sys.dont_write_bytecode or not str(loader.path).startswith(_SITE):
        return _get_code(loader, name)
    sys.dont_write_bytecode = False
    try:
        return _get_code(loader, name)
    finally:
        sys.dont_write_bytecode = True


SourceFileLoader.get_code = _get_and_keep_code  # type: ignore[method-assign, assignment]
