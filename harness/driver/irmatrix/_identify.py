"""Prints this interpreter's Paddle version, without the seconds that importing Paddle takes."""

import os
import sys
from importlib.util import find_spec


def main() -> None:
    spec = find_spec("paddle")
    if spec is None or spec.origin is None:
        return
    folder = os.path.dirname(spec.origin)
    for name in ("version/__init__.py", "version.py"):
        if os.path.exists(os.path.join(folder, name)):
            with open(os.path.join(folder, name), encoding="utf-8") as source:
                for line in source:
                    if line.startswith("full_version"):
                        sys.stdout.write("paddle=" + line.partition("=")[2].strip(" '\"\r\n"))
                        return
