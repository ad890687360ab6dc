"""Finds the files that a process depends on, for `irmatrix watch`."""

from __future__ import annotations

import os
import sys
from typing import Any


def module_files(names: set[str]) -> set[str]:
    modules = (sys.modules.get(name) for name in names)
    files = (vars(module).get("__file__") for module in modules if hasattr(module, "__dict__"))
    return {os.path.abspath(file) for file in files if isinstance(file, str)}


def libraries() -> set[str]:
    with open("/proc/self/maps", errors="surrogateescape", encoding="utf-8") as maps:
        mapped = {line.rstrip("\n").split(maxsplit=5)[-1] for line in maps}
    return {path for path in mapped if path.startswith("/") and ".so" in path}


class Inputs:
    """What this process imports or opens from now on, less what it writes."""

    def __init__(self) -> None:
        self._inherited = set(sys.modules)
        self._read: set[str] = set()
        self._written: set[str] = set()
        sys.addaudithook(self._note)

    def _note(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], (str, os.PathLike)):
            writes = arguments[2] & (os.O_WRONLY | os.O_RDWR)
            (self._written if writes else self._read).add(os.path.abspath(arguments[0]))

    def paths(self) -> list[str]:
        imported = module_files(set(sys.modules) - self._inherited)
        return sorted(map(os.fsdecode, (imported | self._read) - self._written))
