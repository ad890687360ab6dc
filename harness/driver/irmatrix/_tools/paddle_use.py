"""Guesses from the source whether a file may come to import Paddle. In doubt, it may."""

from __future__ import annotations

import re
import sys
from functools import cache
from importlib.machinery import PathFinder
from itertools import islice
from pathlib import Path

from .._base.places import is_standard
from .._worker.loaders.importing import top_package

_MAX_FILES = 200
_WITHOUT_PADDLE = ("numpy", "pytest", "scipy")
_IMPORT = re.compile(rb"(?m)(?:^|[;:])\s*(?:from\s+(\.|\w+)|import\s+([\w., ]+))")


@cache
def text_of(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError:
        return b"paddle"


@cache
def _files_in(folder: str) -> list[str]:
    return [str(path) for path in islice(Path(folder).rglob("*.py"), _MAX_FILES + 1)]


def is_standard_name(name: str, paths: list[str]) -> bool:
    spec = PathFinder.find_spec(name, paths + sys.path)
    return name in sys.builtin_module_names or is_standard((spec and spec.origin) or "")


def _imported_by(path: str, paths: list[str]) -> list[str] | None:
    """Each package counts as a whole. None if one is not found."""
    top = top_package(Path(path))
    found = [str(top / "__init__.py")] if top else []
    for origin, listed in _IMPORT.findall(text_of(path)):
        if origin == b".":
            found += _files_in(str(top or Path(path).parent))
            continue
        for name in re.findall(r"(?:^|,)\s*(\w+)", (origin or listed).decode()):
            if name in _WITHOUT_PADDLE or is_standard_name(name, paths):
                continue
            spec = PathFinder.find_spec(name, paths + sys.path)
            if not spec:
                return None
            folders = spec.submodule_search_locations
            found += (
                [one for folder in folders for one in _files_in(folder)]
                if folders
                else [str(spec.origin)]
            )
    return found


def may_import_paddle(files: list[str], paths: list[str]) -> bool:
    seen = list(files)
    for path in seen:
        if len(seen) > _MAX_FILES or re.search(rb"paddle|irmatrix", text_of(path)):
            return True
        imported = _imported_by(path, paths)
        if imported is None:
            return True
        seen += [one for one in dict.fromkeys(imported) if one not in seen]
    return False
