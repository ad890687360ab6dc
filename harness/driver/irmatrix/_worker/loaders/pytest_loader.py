"""Runs a file's cases through the interpreter's own pytest."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from ..._base.errors import cause_of, clip
from ..._base.protocol import (
    Case,
    Request,
)
from .. import tracing
from ..outcome import Outcome, from_exception, worst
from ..reporter import Reporter, Step
from .cov_plugin import Measuring
from .pytest_settings import Settings, Wrapper, cache_folder
from .pytest_subtests import Subtests
from .pytest_teardown import only_own_teardown, tear_down_scopes


def _skip_reason(report: Any) -> str:
    reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longreprtext
    return str(reason).removeprefix("Skipped: ")


def _failure(verdict: str, report: Any, error: BaseException | None) -> Outcome:
    if error is None:
        return Outcome(verdict, clip(report.longreprtext))
    return from_exception(verdict, error, report=report.longreprtext)


class _Collection:
    """Lists the file's items, and keeps those that the runner picks."""

    def __init__(self, request: Request, reporter: Reporter, module: ModuleType | None) -> None:
        self.problems: list[Outcome] = []
        self.indexes: dict[int, int] = {}  # in the listing, by the item's id
        self._request = request
        self._reporter = reporter
        self._module = module
        self._items: list[Any] = []

    def pytest_sessionstart(self, session: Any) -> None:
        os.chdir(self._request["cwd"])
        self._reporter.catch_stacks()

    @pytest.hookimpl(specname="pytest_collection", tryfirst=True)
    def pytest_begin_collection(self, session: Any) -> None:
        """It runs within the other plugins' wrappers, as the import of the file does."""
        config = session.config
        self._reporter.before_import(config.getoption("importmode"))
        self._path = Path(self._reporter.file)
        self._way_to_file = {self._path, *self._path.parents}
        self._list_only_the_way()
        config.args[:] = [self._reporter.file]  # addopts may name more
        config._inicache["cache_dir"] = cache_folder()
        if getattr(config, "cache", None):
            config.cache._cachedir = Path(cache_folder())

    def _list_only_the_way(self) -> None:
        """pytest lists the folders above a file, and would ask its plugins about each neighbour."""
        way = {str(path) for path in self._way_to_file}

        def scandir(folder: str, *_: object) -> list[os.DirEntry[str]]:
            with tracing.paused(), os.scandir(folder) as entries:
                return [entry for entry in entries if entry.path in way]

        for name in ("_pytest.main", "_pytest.python"):
            if hasattr(sys.modules[name], "scandir"):
                vars(sys.modules[name])["scandir"] = scandir

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """pytest would make a collector for each of the file's neighbours."""
        return None if collection_path in self._way_to_file else True

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makemodule(self, module_path: Path, parent: Any) -> object:
        module = self._module
        if module is None or module_path != self._path:
            return None

        class Imported(pytest.Module):
            def _getobj(self) -> object:
                return module

        return Imported.from_parent(parent, path=module_path)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collect_file(self) -> Wrapper:
        """pytest takes any file that it is given for a module of tests."""
        nodes = (yield).get_result()
        if self._request["plugins_only"]:
            nodes[:] = [node for node in nodes if type(node) is not pytest.Module]

    def pytest_itemcollected(self, item: Any) -> None:
        if item.path == self._path:
            self._items.append(item)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self) -> Wrapper:
        report = (yield).get_result()
        if report.skipped:
            self.problems.append(Outcome("skip", _skip_reason(report)))
        elif report.failed:
            error = report.call.excinfo.value if hasattr(report, "call") else None
            is_wrapped = type(error).__name__ in ("CollectError", "ConftestImportFailure")
            cause = error.__cause__ if error and is_wrapped else None
            self.problems.append(_failure("error", report, cause or error))

    def _describe(self, item: Any, deselected: bool) -> Case:
        classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
        name = ".".join([*classes, item.name])
        return {
            **self._reporter.describe(
                name, getattr(item, "function", None), getattr(item, "cls", None)
            ),
            "deselected": deselected,
            "keywords": [mark.name for mark in item.iter_markers()],
        }

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection(self) -> Wrapper:
        failed = (yield).excinfo
        if failed:
            self.problems.append(from_exception("error", failed[1]))

    @pytest.hookimpl(trylast=True)
    def pytest_collection_finish(self, session: Any) -> None:
        own = set(map(id, self._items))
        items = [item for item in session.items if id(item) in own or item.path == self._path]
        session.items.clear()
        if self._items and not items and not self._request["pytest_arguments"]:
            self.problems.append(Outcome("skip", "pytest's configuration deselects every case"))
        has_error = any(problem.verdict == "error" for problem in self.problems)
        if has_error or (self.problems and not items) or sys.exc_info()[1]:
            return
        kept = set(map(id, items))
        cases = [self._describe(item, False) for item in items]
        cases += [self._describe(item, True) for item in self._items if id(item) not in kept]
        may_be_empty = self._request["plugins_only"]
        chosen = sorted(self._reporter.collected(cases, may_be_empty=may_be_empty))
        self.indexes.update((id(items[index]), index) for index in chosen)
        session.items[:] = [items[index] for index in chosen]


class _Results:
    """Gathers pytest's reports into one outcome for each item."""

    def __init__(self, reporter: Reporter, indexes: dict[int, int]) -> None:
        self.has_failure = False
        self.was_ended = False  # by a case, as with pytest.exit
        self._reporter = reporter
        self._indexes = indexes
        self._outcomes: list[Outcome] = []
        self._error: BaseException | None = None

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Wrapper:
        is_own = fixturedef.scope == "function"  # it is then part of its case, as setUp is
        name = f"{fixturedef.argname} {request.param_index} {request.node.nodeid}"
        self._reporter.begin_part(None if is_own else name)
        yield
        if not is_own:
            self._reporter.settle_mode()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_call(self) -> None:
        self._reporter.begin_part(None)

    # Innermost, so that the wider teardowns run under pytest's warning filters too.
    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_protocol(self, item: Any, nextitem: Any) -> Wrapper:
        self._outcomes = []
        self._reporter.begin(Step("case", "the case", [self._indexes[id(item)]], has_parts=True))
        with only_own_teardown(item):
            escaped = (yield).excinfo
        if escaped:
            self.was_ended = True
            self._outcomes.append(Outcome("error", cause_of(escaped[1])))
        self._reporter.report(worst(self._outcomes or [Outcome("error", "pytest gave no result")]))
        ends = escaped or item.session.shouldstop or item.session.shouldfail
        self.was_ended |= bool(ends and nextitem)
        tear_down_scopes(item.session, None if ends else nextitem, self._reporter)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call: Any) -> Wrapper:
        yield
        self._error = call.excinfo.value if call.excinfo else None

    def pytest_runtest_logreport(self, report: Any) -> None:
        self.has_failure |= report.failed
        expected = getattr(report, "wasxfail", None)
        verdict = "fail" if report.when == "call" else "error"
        if expected is not None:
            observed = Outcome("pass") if report.passed else _failure(verdict, report, self._error)
            self._outcomes.append(observed._replace(mark=expected))
        elif report.skipped:
            self._outcomes.append(Outcome("skip", _skip_reason(report)))
        elif report.failed and report.longreprtext.startswith(("[XPASS", "Unexpected success")):
            self._outcomes.append(Outcome("pass", mark=report.longreprtext))
        elif report.failed:
            self._outcomes.append(_failure(verdict, report, self._error))
        elif report.passed and report.when == "call":
            self._outcomes.append(Outcome("pass"))

    def pytest_report_teststatus(self, report: Any) -> tuple[str, str, str]:
        """Keeps pytest's progress marks out of the logs."""
        return "", "", ""


def _is_explained(status: int, results: _Results) -> bool:
    """Whether the session's exit status follows from what has been reported."""
    if status in (pytest.ExitCode.INTERNAL_ERROR, pytest.ExitCode.USAGE_ERROR):
        return False
    failed = status == pytest.ExitCode.TESTS_FAILED and results.has_failure
    return status == pytest.ExitCode.OK or failed or results.was_ended


def run(request: Request, reporter: Reporter, module: ModuleType | None) -> None:
    """`module` is the file, if it has been imported already."""
    os.chdir(request["root"])  # where pytest starts decides how far up it looks for conftest.py
    if request["pytest_configured"] and module is None:  # pytest's import mode decides instead
        sys.path.remove(request["paths"][0])
    settings = Settings()
    collection = _Collection(request, reporter, module)
    results = _Results(reporter, collection.indexes)
    arguments = [*request["pytest_arguments"], reporter.file]
    plugins = [settings, collection, results, Subtests(), Measuring(request["cov_data"], reporter)]
    try:
        status = int(pytest.main(arguments, plugins))
    except pytest.skip.Exception as skip:  # from a conftest.py, which skips its folder that way
        return reporter.report(Outcome("skip", str(skip)))
    reporter.catch_stacks()
    if not reporter.has_collected:
        reason = f"pytest ended with status {status} before it found the cases"
        unstarted = from_exception("error", settings.error) if settings.error else None
        reporter.report(worst(collection.problems or [unstarted or Outcome("error", reason)]))
    elif reporter.has_work and not _is_explained(status, results):
        reporter.begin(Step("teardown", "the end of pytest's session", row=""))
        reason = f"pytest's session ended with status {status}, for no failure of a case"
        reporter.report(Outcome("error", f"{reason}; the log has what it printed"))
