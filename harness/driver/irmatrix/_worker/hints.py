"""Notices a failure that comes from where a case runs, and names the rule that changes that."""

from __future__ import annotations

import os
import re
import sys
from importlib.machinery import PathFinder

_MAX_WORDS = 100

_root = ""
_file = ""


def set_place(root: str, file: str) -> None:
    global _root, _file
    _root, _file = root, file


def _import_hint(name: str) -> str | None:
    *packages, last = name.split(".")
    for folder in (_root, os.path.join(_root, "src"), os.path.dirname(_file)):
        if folder not in sys.path and PathFinder.find_spec(last, [os.path.join(folder, *packages)]):
            relative = os.path.relpath(folder, _root)
            where = "the root" if relative == "." else relative
            return (
                f"{name} is in {where}, which is not on the import path; "
                f"add the rule: path * {relative}"
            )
    return None


def _file_hint(error: BaseException, text: str) -> str | None:
    named = getattr(error, "filename", None) if isinstance(error, OSError) else None
    words = re.findall(r"[\w.-]*[/.][\w./-]*\w", text)[:_MAX_WORDS]
    for path in [os.fspath(named)] if isinstance(named, (str, os.PathLike)) else words:
        if not os.path.exists(path) and os.path.exists(os.path.join(_root, path)):
            cure = "add the rule: cwd * root, or pass --cwd root"
            return f"{path} would be found from the root, but the case ran elsewhere; {cure}"
        if not os.path.exists(path) and os.path.exists(os.path.join(os.path.dirname(_file), path)):
            pattern = "*.ipynb" if _file.endswith(".ipynb") else os.path.relpath(_file, _root)
            cure = f"add the rule: cwd {pattern} file"
            return f"{path} lies beside the file, but the case ran elsewhere; {cure}"
    return None


def hint_for(error: BaseException, cause: str) -> str:
    """A line for the failure's message, or ""."""
    if not _root:
        return ""
    is_import = isinstance(error, ModuleNotFoundError) and error.name
    hint = _import_hint(str(is_import)) if is_import else _file_hint(error, cause)
    return f"Hint: {hint}" if hint else ""
