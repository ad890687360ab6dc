"""Runs a file's cases through the interpreter's own pytest."""

from __future__ import annotations

import os
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from ._outcome import Outcome, cause_of, clip, from_exception, worst
from ._reporter import Reporter, Step

Wrapper = Generator[None, Any, None]


def _skip_reason(report: Any) -> str:
    reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longreprtext
    return str(reason).removeprefix("Skipped: ")


class _Plugin:
    def __init__(self, reporter: Reporter) -> None:
        self.reporter = reporter
        self.problems: list[Outcome] = []
        self._deselected = 0
        self._indexes: dict[int, int] = {}
        self._outcomes: list[Outcome] = []
        self._error: BaseException | None = None

    @pytest.hookimpl(hookwrapper=True)
    def pytest_cmdline_main(self, config: Any) -> Wrapper:
        if hasattr(config.option, "numprocesses"):  # xdist: the runner already spreads the work
            config.option.numprocesses = 0
            config.option.dist = "no"
        yield

    def pytest_sessionstart(self) -> None:
        os.chdir(os.path.dirname(self.reporter.file))

    def pytest_deselected(self, items: list[Any]) -> None:
        self._deselected += len(items)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self) -> Wrapper:
        report = (yield).get_result()
        if report.skipped:
            self.problems.append(Outcome("skip", _skip_reason(report)))
        elif report.failed:
            error = report.call.excinfo.value
            self._error = error.__cause__ or error
            self.problems.append(self._failure("error", report))

    @pytest.hookimpl(trylast=True)
    def pytest_collection_finish(self, session: Any) -> None:
        if not session.items and self._deselected:
            self.problems.append(Outcome("skip", "pytest's configuration deselects every case"))
        if any(problem.verdict == "error" for problem in self.problems) or (
            self.problems and not session.items
        ):
            session.items.clear()
            return
        cases = [
            self.reporter.describe(
                ".".join(node.name for node in item.listchain() if isinstance(node, pytest.Class))
                + ("." if getattr(item, "cls", None) else "")
                + item.name,
                getattr(item, "function", None),
                getattr(item, "cls", None),
            )
            for item in session.items
        ]
        chosen = sorted(self.reporter.collected(cases))
        self._indexes = {id(session.items[index]): index for index in chosen}
        session.items[:] = [session.items[index] for index in chosen]

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Wrapper:
        yield
        if fixturedef.scope != "function":  # a function's fixture is part of its case, as setUp is
            self.reporter.guard.settle()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: Any) -> Wrapper:
        self._outcomes = []
        self.reporter.begin(Step("case", "the case", [self._indexes[id(item)]]))
        escaped = (yield).excinfo
        if escaped:
            self._outcomes.append(Outcome("error", cause_of(escaped[1])))
        self.reporter.report(worst(self._outcomes or [Outcome("error", "pytest gave no result")]))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call: Any) -> Wrapper:
        yield
        self._error = call.excinfo.value if call.excinfo else None

    def pytest_runtest_logreport(self, report: Any) -> None:
        expected = getattr(report, "wasxfail", None)
        verdict = "fail" if report.when == "call" else "error"
        if expected is not None:
            observed = Outcome("pass") if report.passed else self._failure(verdict, report)
            self._outcomes.append(observed._replace(mark=expected))
        elif report.skipped:
            self._outcomes.append(Outcome("skip", _skip_reason(report)))
        elif report.failed and report.longreprtext.startswith(("[XPASS", "Unexpected success")):
            self._outcomes.append(Outcome("pass", mark=report.longreprtext))
        elif report.failed:
            self._outcomes.append(self._failure(verdict, report))
        elif report.passed and report.when == "call":
            self._outcomes.append(Outcome("pass"))

    def pytest_report_teststatus(self, report: Any) -> tuple[str, str, str]:
        """Keeps pytest's progress marks out of the logs."""
        return "", "", ""

    def _failure(self, verdict: str, report: Any) -> Outcome:
        if self._error is None:
            return Outcome(verdict, clip(report.longreprtext))
        return from_exception(verdict, self._error, report=report.longreprtext)


def run(reporter: Reporter, root: Path, cache: str) -> None:
    os.chdir(root)  # where pytest starts decides how far up it looks for conftest.py
    plugin = _Plugin(reporter)
    options = ["-q", "--no-header", "--no-summary", "--capture=no", "--color=no", "--maxfail=0"]
    options += ["--tb=short", "-p", "no:faulthandler", "-o", f"cache_dir={cache}"]
    status = pytest.main([*options, reporter.file], [plugin])
    if not reporter.has_collected:
        unexplained = f"pytest ended with status {int(status)} before it found the cases"
        reporter.report(worst(plugin.problems or [Outcome("error", unexplained)]))
    elif status in (pytest.ExitCode.INTERNAL_ERROR, pytest.ExitCode.USAGE_ERROR):
        reporter.report(Outcome("error", f"pytest itself failed, with status {int(status)}"))
