"""Is copied into an environment, where it finds the modules that were built for the project."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location

_SITE = os.path.dirname(__file__)


class _Finder:
    def __init__(self) -> None:
        with open(os.path.join(_SITE, "_irmatrix_built.json")) as listed:
            self._modules: dict[str, dict[str, str]] = json.load(listed)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        for folder, file in self._modules.get(name.rpartition(".")[2], {}).items():
            is_top = path is None and not os.path.exists(os.path.join(folder, "__init__.py"))
            is_top = is_top and file.endswith(".so")
            if is_top or folder in map(os.path.realpath, sys.path if path is None else path):
                return spec_from_file_location(name, os.path.normpath(os.path.join(_SITE, file)))
        return None


def install() -> None:
    """First, so that it wins over what the user has built in the project for another Paddle."""
    sys.meta_path.insert(0, _Finder())
