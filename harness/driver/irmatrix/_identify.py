"""Prints this interpreter's versions, without the seconds that importing Paddle takes."""

from __future__ import annotations

import os
import sys
from importlib.util import find_spec


def _version(package: str, files: tuple[str, ...], starts: tuple[str, ...]) -> str | None:
    spec = find_spec(package)
    for name in files if spec and spec.origin else ():
        path = os.path.join(os.path.dirname(str(spec and spec.origin)), name)
        if os.path.exists(path):
            with open(path, encoding="utf-8") as source:
                for line in source:
                    if line.lstrip().startswith(starts):
                        return line.replace(":", "=").rpartition("=")[2].strip(" '\"\r\n,")
    return None


def main() -> None:
    versions = {
        "paddle": _version("paddle", ("version/__init__.py", "version.py"), ("full_version",)),
        "python": sys.version.split()[0],
        "numpy": _version(
            "numpy", ("_version.py", "version.py"), ('"version":', "version =", "version: str =")
        ),
    }
    # Importing json would double the time that this takes.
    print(
        "{" + ", ".join(f'"{name}": "{found}"' for name, found in versions.items() if found) + "}"
    )
