"""Has pytest-cov only measure in a file's process. `_tools/cov_report.py` then reports once."""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path
from typing import Any

import pytest

from .. import tracing
from ..reporter import Reporter
from .pytest_settings import Wrapper

_OPTIONS = (
    *("cov_source", "cov_report", "cov_config", "cov_append", "cov_branch", "cov_context"),
    *("cov_fail_under", "cov_precision", "no_cov", "no_cov_on_fail"),
)


class Measuring:
    def __init__(self, folder: str, reporter: Reporter) -> None:
        self._folder = Path(folder)
        self._reporter = reporter
        self._typed: dict[str, object] = {}

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: Any) -> Wrapper:
        options = early_config.known_args_namespace
        if getattr(options, "cov_source", None) and not options.no_cov:
            self._typed = {name: getattr(options, name) for name in _OPTIONS if name in options}
            options.cov_append = True  # or it would erase the data of the other processes
            options.numprocesses, options.distload, options.dist = 0, False, "no"
            with tracing.paused():
                self._folder.mkdir(exist_ok=True)
            os.environ["COVERAGE_FILE"] = str(self._folder / "data")
        yield

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: Any) -> None:
        if not self._typed:
            return
        plugin = session.config.pluginmanager.getplugin("_cov")
        plugin.options.cov_report, plugin.options.cov_fail_under = {}, 0
        measurer = plugin.cov_controller.cov

        def finish() -> None:
            measurer.stop()
            measurer.save()
            notes = {"python": sys.executable, "file": self._reporter.file, "options": self._typed}
            with tracing.paused():
                self._folder.mkdir(exist_ok=True)
                (self._folder / f"{os.getpid()}.json").write_text(json.dumps(notes))

        plugin.cov_controller.finish = finish
        tracing.always_run("pytest-cov measures it")
