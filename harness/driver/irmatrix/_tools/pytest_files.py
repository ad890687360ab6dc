"""Asks pytest which files of a folder it would collect, without importing any of them."""

from __future__ import annotations

import atexit
import importlib.util
import json
import os
import signal
import sys
from pathlib import Path
from typing import Any, NoReturn

from .._channel import Message
from .._worker import tracing


def _ask_pytest(question: Message) -> Message:
    import pytest

    from .._worker.loaders.pytest_settings import Settings, Wrapper

    files: dict[str, bool] = {}  # whether each is collected as a module of test functions
    failed: list[Path] = []

    class Files:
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


def main() -> NoReturn:
    question = json.loads(sys.argv.pop())
    tracing.install(counts_inspection=False)
    signal.alarm(question["seconds"])
    # A conftest may print, or leave a process that would hold the runner's pipes open.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.dup2(1, 2)
    os.chdir(question["root"])
    sys.path[:0] = question["paths"]
    answer = _ask_pytest(question) if importlib.util.find_spec("pytest") else {}
    Path(question["answer"]).write_text(json.dumps(answer))
    atexit._run_exitfuncs()
    tracing.complete()
    os._exit(0)
