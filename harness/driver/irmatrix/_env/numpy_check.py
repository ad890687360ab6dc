"""A program for a new environment. It imports the packages that need NumPy, and prints the first
that fails for NumPy's sake. Many were built for NumPy 1, and their metadata does not say so.

Its argument is a folder that remembers the packages which were seen to load."""

from __future__ import annotations

import importlib
import os
import re
import sys
from importlib import metadata
from pathlib import Path


def _is_suspect(package: metadata.Distribution) -> bool:
    lines = [line for line in package.requires or () if not re.search(r"\bextra\s*==", line)]
    needs = {re.split(r"[^\w-]", line)[0].lower() for line in lines}
    # A package that builds on Paddle is slow to import, and may be what the upgrade breaks.
    is_on_paddle = any("paddle" in name.lower() for name in (package.metadata["Name"], *needs))
    return "numpy" in needs and not is_on_paddle


def _modules(package: metadata.Distribution) -> list[str]:
    top = re.compile(r"([a-zA-Z]\w*)(/__init__\.py|\.py|\.[^/]*so)")
    matches = (top.fullmatch(str(file)) for file in package.files or ())
    return sorted({match[1] for match in matches if match} - {"test", "tests", "setup"})


def _first_stuck(sound: Path) -> str:
    for package in filter(_is_suspect, metadata.distributions()):
        mark = sound / f"{package.metadata['Name']}-{package.version}"
        if mark.exists():
            continue
        try:
            for module in _modules(package):
                importlib.import_module(module)
            mark.touch()
        except BaseException as error:
            if re.search(r"numpy|\bnp\.", f"{error} {error.__context__}", re.IGNORECASE):
                return str(package.metadata["Name"])
    return ""


def main() -> None:
    answer = os.dup(1)
    os.dup2(2, 1)
    sound = Path(sys.argv[1], f"{metadata.version('numpy')}-py3.{sys.version_info.minor}")
    sound.mkdir(parents=True, exist_ok=True)
    os.write(answer, _first_stuck(sound).encode())
    os._exit(0)


if __name__ == "__main__":
    main()
