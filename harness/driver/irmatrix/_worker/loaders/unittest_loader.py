"""Runs a module's cases through unittest's own loader and suites."""

from __future__ import annotations

import sys
import unittest
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from types import ModuleType
from typing import Any, Callable

from ..._base.protocol import (
    Case,
)
from ..outcome import Outcome, from_exception, worst
from ..reporter import Reporter, Step


def _leaves(suite: Any) -> Iterator[Any]:
    for test in suite:
        if isinstance(test, unittest.BaseTestSuite):
            yield from _leaves(test)
        else:
            yield test


def _prune(suite: Any, keeps: Iterator[bool]) -> bool:
    """Drops cases in place, so that a suite with a run method of its own still has its say."""
    suite._tests = [
        test
        for test in suite
        if (_prune(test, keeps) if isinstance(test, unittest.BaseTestSuite) else next(keeps))
    ]
    return bool(suite._tests)


def _describe(reporter: Reporter, test: Any) -> Case:
    method = getattr(test, "_testMethodName", "runTest")
    own_name = test.id() if method == "runTest" else method  # doctests and FunctionTestCase
    name = method if own_name.endswith("." + method) else own_name
    return reporter.describe(
        f"{type(test).__name__}.{name}", getattr(test, method, None), type(test)
    )


class _Result(unittest.TestResult):
    """Gathers what unittest says into one outcome for each case or fixture."""

    def __init__(self, reporter: Reporter, tests: list[Any], chosen: list[int]) -> None:
        super().__init__()
        self._reporter = reporter
        self._outcomes: list[Outcome] = []
        self._current: int | None = None
        # A case is held until it starts: were it freed unrun, as after a failed setUpClass, a new
        # object could get its id. Once it has run it is freed, as it is under unittest.
        self._waiting = {index: tests[index] for index in chosen}
        self._indexes: dict[int, deque[int]] = defaultdict(deque)
        for index in chosen:
            self._indexes[id(tests[index])].append(index)

    def upcoming(self, test: Any, shares: Callable[[type], bool]) -> list[int]:
        """The cases from `test` on that depend on one fixture."""
        first = next(iter(self._indexes[id(test)]), None)
        later = (index for index in self._waiting if first is not None and index >= first)
        return list(takewhile(lambda index: shares(type(self._waiting[index])), later))

    @contextmanager
    def fixture(self, step: Step, on_escape: Callable[[], None] = lambda: None) -> Iterator[None]:
        self._reporter.begin(step)
        try:
            yield
        except BaseException as error:  # unittest lets SystemExit out of a fixture
            self._add("error", error, step.description)
            on_escape()
        if self._outcomes:
            self._flush()

    def _add(self, verdict: str, error: BaseException, label: str = "") -> None:
        self._outcomes.append(from_exception(verdict, error, label))

    def _flush(self) -> None:
        outcomes, self._outcomes = self._outcomes, []
        self._reporter.report(worst(outcomes or [Outcome("error", "the case reported no result")]))

    def _begin(self, test: Any) -> None:
        if self._current is None and self._indexes.get(id(test)):
            index = self._indexes[id(test)].popleft()
            del self._waiting[index]
            self._current = id(test)
            self._reporter.begin(Step("case", "the case", [index]))

    def startTest(self, test: Any) -> None:
        self.testsRun += 1
        self._begin(test)

    def stopTest(self, test: Any) -> None:
        if self._current == id(test):
            self._current = None
            escaping = sys.exc_info()[1]
            if isinstance(escaping, KeyboardInterrupt):  # which unittest lets out of a case
                self._reporter.escaping = escaping
                self._add("error", escaping)
            self._flush()

    def addSuccess(self, test: Any) -> None:
        self._outcomes.append(Outcome("pass"))

    def addFailure(self, test: Any, err: Any) -> None:
        self.failures.append((test, ""))
        self._add("fail", err[1])

    def addError(self, test: Any, err: Any) -> None:
        self.errors.append((test, ""))
        self._add("error", err[1], "" if self._current else f"in {test}")

    def addSkip(self, test: Any, reason: str) -> None:
        self._begin(test)  # Python 3.12.1 does not start a case that a decorator skips
        if self._current == id(test):
            self._outcomes = [outcome for outcome in self._outcomes if outcome.verdict != "pass"]
        self._outcomes.append(Outcome("skip", str(reason)))

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        verdict = "fail" if isinstance(err[1], test.failureException) else "error"
        self._outcomes.append(
            from_exception(verdict, err[1])._replace(mark="marked with expectedFailure")
        )

    def addUnexpectedSuccess(self, test: Any) -> None:
        self._outcomes.append(Outcome("pass", mark="marked with expectedFailure"))

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err is None:
            self._outcomes.append(Outcome("pass"))
        else:
            verdict = "fail" if issubclass(err[0], test.failureException) else "error"
            self._add(verdict, err[1], f"in subtest {subtest._subDescription()}")


def _announce_fixtures() -> None:
    """unittest has no hook before a fixture, and a crash in one must be laid at the right door."""
    suite: Any = unittest.TestSuite

    def around(name: str, act: Callable[[Any, Any, Any, Callable[[], None]], None]) -> None:
        original = getattr(suite, name)

        def replacement(self: Any, *arguments: Any) -> None:
            if isinstance(arguments[-1], _Result):
                act(self, arguments[0], arguments[-1], lambda: original(self, *arguments))
            else:  # a suite that a case runs by itself
                original(self, *arguments)

        setattr(suite, name, replacement)

    around("_handleClassSetUp", _set_up_class)
    around("_tearDownPreviousClass", _tear_down_class)
    around("_handleModuleFixture", _set_up_module)
    around("_handleModuleTearDown", _tear_down_module)


def _set_up_class(suite: Any, test: Any, result: Any, proceed: Callable[[], None]) -> None:
    owner = type(test)
    if owner is not result._previousTestClass and not result._moduleSetUpFailed:
        step = Step("setup", "setUpClass", result.upcoming(test, lambda other: other is owner))
        with result.fixture(step, lambda: setattr(owner, "_classSetupFailed", True)):
            proceed()


def _tear_down_class(suite: Any, test: Any, result: Any, proceed: Callable[[], None]) -> None:
    previous = result._previousTestClass
    if previous is not None and previous is not type(test):
        with result.fixture(Step("teardown", "tearDownClass", row=previous.__name__)):
            proceed()


def _set_up_module(suite: Any, test: Any, result: Any, proceed: Callable[[], None]) -> None:
    module = type(test).__module__
    if module == suite._get_previous_module(result):
        return
    # unittest would tear the last module down inside this step; apart, each is a step of its own.
    suite._handleModuleTearDown(result)
    result._previousTestClass = None
    step = Step(
        "setup", "setUpModule", result.upcoming(test, lambda other: other.__module__ == module), ""
    )
    with result.fixture(step, lambda: setattr(result, "_moduleSetUpFailed", True)):
        proceed()


def _tear_down_module(suite: Any, test: Any, result: Any, proceed: Callable[[], None]) -> None:
    if result._previousTestClass is not None:
        with result.fixture(Step("teardown", "tearDownModule", row="")):
            proceed()


def run(module: ModuleType, reporter: Reporter) -> None:
    suite = unittest.TestSuite([unittest.TestLoader().loadTestsFromModule(module)])
    tests = list(_leaves(suite))
    chosen = sorted(reporter.collected([_describe(reporter, test) for test in tests]))
    result = _Result(reporter, tests, chosen)
    wanted = set(chosen)
    _prune(suite, (index in wanted for index in range(len(tests))))
    tests.clear()
    _announce_fixtures()
    suite.run(result)
