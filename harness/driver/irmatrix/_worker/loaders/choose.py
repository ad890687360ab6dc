"""Picks the loader for a file, and runs the file with it. docs/pytest.md has the order."""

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
from .importing import import_file, prepare_import
from .source import Source, read_source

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
    source = read_source(Path(request["file"]))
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
    from . import pytest_loader

    pytest_loader.run(request, reporter, module)


def _is_set_up_for_pytest(request: Request) -> bool:
    source = read_source(Path(request["file"]))
    is_set_up = request["pytest_configured"] or request["pytest_arguments"]
    return bool(is_set_up) and not source.has_load_tests()


def loader_of(request: Request) -> str:
    """The one that imports the file: pytest, unittest, or the name of another kind of case."""
    if request["kind"] != "python":
        return request["kind"]
    if request["loader"] != "auto":
        return request["loader"]
    path = Path(request["file"])
    source = read_source(path)
    prefers = _is_set_up_for_pytest(request) or (
        source.may_use_pytest() and not source.has_load_tests()
    )
    needs = source.requires_pytest() or path.suffix.lower() != ".py"
    return (
        "pytest"
        if needs or (prefers and _has_pytest()) or source.pytest_only_case()
        else "unittest"
    )


def _run_tests(request: Request, reporter: Reporter) -> None:
    if loader_of(request) == "pytest":
        source = read_source(Path(reporter.file))
        case = (
            request["loader"] == "auto"
            and not source.requires_pytest()
            and source.pytest_only_case()
        )
        why = f"only pytest would run {case}" if case else "this file is for pytest"
        return _run_pytest(request, reporter, why)
    prepare_import(Path(reporter.file))
    reporter.before_import("")
    path = Path(reporter.file)
    chooses = request["loader"] == "auto"
    if chooses and _is_set_up_for_pytest(request):
        reporter.warn(f"{sys.executable} has no pytest, so pytest's settings have no effect in it")
    source = read_source(path)
    module = import_file(path)
    overlooked = _overlooked_case(module, source) if chooses else None
    if overlooked is None:
        return unittest_loader.run(module, reporter)
    return _run_pytest(request, reporter, f"only pytest would run {overlooked}", module)


def run(request: Request, reporter: Reporter) -> None:
    if request["kind"] == "python":
        _run_tests(request, reporter)
    else:
        importlib.import_module(f".{request['kind']}", __package__).run(request, reporter)
