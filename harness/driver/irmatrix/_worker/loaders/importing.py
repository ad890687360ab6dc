"""Imports a test file that pytest is not asked to import."""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import ModuleType

from .source import read_source


def _execute(name: str, path: Path) -> ModuleType:
    loader = SourceFileLoader(name, os.fspath(path))
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def _import_package(folder: Path) -> str:
    """Goes by place, since a search by name might find Python's own `test`. Returns its name."""
    name = folder.name.replace(".", "_")
    while name in sys.modules:
        if str(folder) in getattr(sys.modules[name], "__path__", ()):
            return name
        name += "_"
    if (folder / "__init__.py").exists():
        _execute(name, folder / "__init__.py")
    else:
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[name] = importlib.util.module_from_spec(spec)
    return name


def top_package(path: Path) -> Path | None:
    top = path.parent
    while (top.parent / "__init__.py").exists() and top.name.isidentifier():
        top = top.parent
    return top if (top / "__init__.py").exists() else None


def prepare_import(path: Path) -> str:
    """Does what must come before the file itself, and returns the name of its module."""
    top = top_package(path)
    is_relative = read_source(path).has_relative_import()
    if not top and not is_relative:
        return path.stem
    top = top or path.parent
    if str(top.parent) not in sys.path:
        sys.path.append(str(top.parent))
    if not is_relative:
        if top.name == "test":
            _import_package(top)
        return path.stem
    inner = path.relative_to(top).with_suffix("").parts
    package = ".".join([_import_package(top), *inner[:-1]])
    importlib.import_module(package)
    return f"{package}.{inner[-1].replace('.', '_')}"


def import_file(path: Path) -> ModuleType:
    name = prepare_import(path)
    known = sys.modules.get(name)
    return (
        known if known and getattr(known, "__file__", None) == str(path) else _execute(name, path)
    )
