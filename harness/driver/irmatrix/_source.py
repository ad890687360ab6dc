"""Reads a test file as text, and imports it."""

from __future__ import annotations

import ast
import importlib
import importlib.util
import os
import re
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

from ._channel import Message


def mentions(source: bytes, name: str) -> int:
    return len(re.findall(rb"\b" + re.escape(name.encode()) + rb"\b", source))


def is_written_for_pytest(path: Path, root: Path) -> bool:
    source = path.read_bytes()
    if re.search(rb"^(import|from)\s+pytest\b", source, re.MULTILINE):
        return True
    if re.search(rb"\bload_tests\b", source):  # which pytest would ignore
        return False
    folders = [
        folder for folder in path.parents if folder == path.parent or folder.is_relative_to(root)
    ]
    has_conftest = any((folder / "conftest.py").exists() for folder in folders)
    return has_conftest and importlib.util.find_spec("pytest") is not None


def _import_from_package(path: Path) -> ModuleType:
    top = path.parent
    while (top.parent / "__init__.py").exists():
        top = top.parent
    sys.path.append(str(top.parent))
    return importlib.import_module(".".join(path.relative_to(top.parent).with_suffix("").parts))


def import_file(path: Path) -> ModuleType:
    if re.search(rb"^\s*from\s+\.", path.read_bytes(), re.MULTILINE):
        return _import_from_package(path)
    preloaded = sys.modules.get(path.stem)
    if preloaded and getattr(preloaded, "__file__", None) == str(path):
        return preloaded
    loader = SourceFileLoader(path.stem, os.fspath(path))
    spec = importlib.util.spec_from_file_location(path.stem, path, loader=loader)
    assert spec
    module = sys.modules[path.stem] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def _test_functions(body: list[ast.stmt]) -> dict[str, int]:
    functions = [node for node in body if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))]
    return {node.name: node.lineno for node in functions if node.name.startswith("test")}


def list_without_import(path: Path) -> list[Message] | None:
    """The cases that are written out in a file; None if it cannot be read."""
    try:
        source = path.read_bytes()
        module = ast.parse(source)
    except (SyntaxError, ValueError, OSError):
        return None
    functions = _test_functions(module.body).items()
    cases = [
        {"name": name, "line": line} for name, line in functions if mentions(source, name) == 1
    ]
    methods: dict[str, dict[str, int]] = {}
    for node in module.body:
        if not isinstance(node, ast.ClassDef):
            continue
        found: dict[str, int] = {}
        for base in node.bases:
            found.update(methods.get(ast.unparse(base), {}))
        methods[node.name] = {**found, **_test_functions(node.body)}
        if node.bases or node.name.startswith("Test"):
            cases += [
                {"name": f"{node.name}.{name}", "group": node.name, "line": line}
                for name, line in methods[node.name].items()
            ]
    return cases
