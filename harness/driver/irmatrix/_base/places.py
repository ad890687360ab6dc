"""Whose a file is: the project's, an installed package's, Python's own or the driver's."""

from __future__ import annotations

import os
import re

DRIVER = os.path.dirname(os.path.dirname(os.path.abspath(__file__))) + "/"
STANDARD_LIBRARY = os.path.dirname(os.__file__) + "/"


def is_installed(path: str) -> bool:
    return "/site-packages/" in path or "/dist-packages/" in path


def is_standard(path: str) -> bool:
    return path.startswith((STANDARD_LIBRARY, "<frozen")) and not is_installed(path)


def is_own(path: str, root: str) -> bool:
    """For a normal, absolute path. The names of the folders above the root do not matter."""
    root = root.rstrip("/")
    if not path.startswith(root + "/") or path.startswith(DRIVER):
        return False
    inner = path[len(root) :]
    return not is_installed(inner) and not re.search(r"/lib/python3[.\d]*/", inner)
