"""Picks the loader for a file, and runs the file with it. docs/cases.md has the order."""

from __future__ import annotations

import importlib
import importlib.util
import inspect
import sys
import unittest
from pathlib import Path
from types import ModuleType

from ..._base.protocol import (
    Case,
    Request,
)
from ..outcome import Outcome
from ..reporter import Reporter
from . import unittest_loader
from .importing import import_file
from .source import Source

_PYTEST_FIXTURES = {
    *("cache", "capfd", "capfdbinary", "caplog", "capsys", "capsysbinary", "monkeypatch"),
    *("pytestconfig", "recwarn", "request", "subtests", "tmp_path", "tmp_path_factory", "tmpdir"),
}


def list_without_import(request: Request) -> list[Case] | None:
    """None if the file's source cannot be read."""
    if request["kind"] == "model":
        from .model import list_cases

        return list_cases(request)
    if request["kind"] != "python":
        return [{"name": request["kind"]}]
    source = Source(Path(request["file"]))
    return source.cases() if source.readable else None


def _is_pytest_case(name: str, value: object) -> bool:
    """An imported function that takes arguments is more likely a helper, as Paddle's are."""
    if inspect.isfunction(value) and name.startswith("test"):
        parameters = inspect.signature(value).parameters.values()
        wanted = {one.name for one in parameters if one.default is one.empty}
        return getattr(value, "__test__", True) and (
            hasattr(value, "pytestmark") or wanted <= _PYTEST_FIXTURES
        )
    return (
        name.startswith("Test")
        and isinstance(value, type)
        and not issubclass(value, unittest.TestCase)
        and any(member.startswith("test") for member in dir(value))
    )


def _overlooked_case(module: ModuleType, source: Source) -> str | None:
    """One that the source did not show: it is imported, generated or inherited."""
    members = vars(module).copy()
    classes = [value for value in members.values() if isinstance(value, type)]
    cases = [owner for owner in classes if issubclass(owner, unittest.TestCase)]
    has_own = "load_tests" in members or any(one.__module__ != "unittest.case" for one in cases)
    for name, value in members.items():
        is_mixin = any(value is base for owner in cases for base in owner.__mro__)
        if not is_mixin and _is_pytest_case(name, value) and not (has_own and source.uses(name)):
            return name
    return None


def _has_pytest() -> bool:
    return importlib.util.find_spec("pytest") is not None


def _run_pytest(
    request: Request, reporter: Reporter, why: str, module: ModuleType | None = None
) -> None:
    if not _has_pytest():
        cure = f"install it ({sys.executable} -m pip install pytest), or add a loader rule"
        return reporter.report(
            Outcome("error", f"{why}, but this interpreter has no pytest; {cure}")
        )
    importlib.import_module("pytest")  # the loader may be shared, and then imports nothing
    from . import pytest_loader

    pytest_loader.run(request, reporter, module)


def _run_tests(request: Request, reporter: Reporter) -> None:
    path = Path(reporter.file)
    if request["loader"] == "pytest":
        return _run_pytest(request, reporter, "this file is for pytest")
    source = Source(path)
    if request["loader"] == "unittest":
        return unittest_loader.run(import_file(path, source), reporter)
    is_set_up = request["pytest_configured"] or request["pytest_arguments"]
    prefers = (is_set_up or source.may_use_pytest()) and not source.has_load_tests()
    if source.requires_pytest() or path.suffix.lower() != ".py" or (prefers and _has_pytest()):
        return _run_pytest(request, reporter, "this file is for pytest")
    if prefers and is_set_up:
        reporter.warn(f"{sys.executable} has no pytest, so pytest's settings have no effect in it")
    overlooked = source.pytest_only_case()
    module = None
    if overlooked is None:
        module = import_file(path, source)
        overlooked = _overlooked_case(module, source)
        if overlooked is None:
            return unittest_loader.run(module, reporter)
    return _run_pytest(request, reporter, f"only pytest would run {overlooked}", module)


def run(request: Request, reporter: Reporter) -> None:
    if request["kind"] == "python":
        _run_tests(request, reporter)
    else:
        importlib.import_module(f".{request['kind']}", __package__).run(request, reporter)
