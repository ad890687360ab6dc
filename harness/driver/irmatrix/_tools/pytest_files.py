"""Asks pytest which files of a folder it would collect, without importing any of them."""

from __future__ import annotations

import atexit
import importlib.util
import os
import signal
import sys
from pathlib import Path
from typing import Any, TypedDict

from .._worker import tracing


class Question(TypedDict):
    root: str
    folder: str
    testpaths: bool  # whether pytest's own setting chooses, in place of the folder
    paths: list[str]
    arguments: list[str]
    seconds: int


def _ask_pytest(question: Question) -> dict[str, object]:
    import pytest

    from .._worker.loaders.pytest_settings import Settings, Wrapper

    files: dict[str, bool] = {}  # whether each is collected as a module of test functions
    failed: list[Path] = []

    class Files:
        @pytest.hookimpl(hookwrapper=True, tryfirst=True)
        def pytest_load_initial_conftests(self, early_config: Any) -> Wrapper:
            early_config.known_args_namespace.no_cov = True  # it would write empty reports
            yield

        @pytest.hookimpl(tryfirst=True)
        def pytest_make_collect_report(self, collector: Any) -> object:
            if not isinstance(collector, pytest.File) or isinstance(collector, pytest.Package):
                return None
            is_module = isinstance(collector, pytest.Module)
            is_doctest = type(collector).__module__ == "_pytest.doctest"
            path = os.path.relpath(collector.path, question["root"])
            files[path] = files.get(path, False) or (is_module and not is_doctest)
            return pytest.CollectReport(collector.nodeid, "passed", None, [])

    class Failures:
        @pytest.hookimpl(hookwrapper=True)
        def pytest_make_collect_report(self, collector: Any) -> Wrapper:
            if not (yield).get_result().passed:
                is_session = isinstance(collector, pytest.Session)
                failed.append(Path(question["folder"] if is_session else collector.path))

    operands = [] if question["testpaths"] else [question["folder"]]
    arguments = ["--collect-only", *question["arguments"], *operands]
    status = pytest.main(arguments, [Settings(), Files(), Failures()])
    if not failed and status not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
        failed.append(Path(question["folder"]))
    folders = [str(path.parent if path.is_file() else path) for path in failed]
    return {"files": files, "failed": folders}


def collected_files(question: Question) -> dict[str, object]:
    tracing.install(counts_inspection=False)
    atexit.register(tracing.complete)  # the first to be registered is the last to run
    signal.alarm(question["seconds"])
    os.chdir(question["root"])
    sys.path[:0] = question["paths"]
    return _ask_pytest(question) if importlib.util.find_spec("pytest") else {}
