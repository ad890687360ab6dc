"""Before pytest 9, a skip inside subTest ends the case and hides the failures after it."""

from __future__ import annotations

import unittest
from typing import Any

import pytest

from .pytest_settings import Wrapper


class Subtests:
    """Gives pytest's result object the method whose absence makes unittest stop there."""

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_call(self, item: Any) -> Wrapper:
        if not hasattr(item, "addSkip") or hasattr(item, "addSubTest"):
            yield
            return
        skip_case = item.addSkip
        skips: list[tuple[Any, str]] = []

        def add_subtest(case: Any, subtest: Any, failure: Any) -> None:
            if failure and not item._excinfo:  # pytest has room for one failure of a call
                item.addFailure(case, failure)

        def add_skip(case: unittest.TestCase, reason: str) -> None:
            skips.append((case, reason))

        item.addSubTest, item.addSkip, item.failfast = add_subtest, add_skip, False
        yield
        del item.addSubTest, item.addSkip
        if skips and not item._excinfo:
            skip_case(*skips[0])
