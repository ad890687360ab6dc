"""Overrides the few of pytest's settings that are the runner's business.

They are changed after parsing, since a project may have switched off the plugins that own them.
"""

from __future__ import annotations

import os
from collections.abc import Generator
from typing import Any

import pytest

Wrapper = Generator[None, Any, None]


def cache_folder() -> str:
    """Reading TMPDIR the usual way would keep pytest's start from being shared."""
    return os.fsdecode(vars(os.environ)["_data"].get(b"TMPDIR", b"/tmp")) + "/.pytest_cache"


class Settings:
    def __init__(self) -> None:
        self.error: BaseException | None = None  # what kept pytest from starting

    @pytest.hookimpl(hookwrapper=True)
    def pytest_cmdline_parse(self) -> Wrapper:
        self._note((yield).excinfo)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: Any) -> Wrapper:
        early_config.known_args_namespace.capture = "no"
        yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_cmdline_main(self, config: Any) -> Wrapper:
        option = config.option
        option.capture, option.color, option.maxfail = "no", "no", 0
        # Each file's process would replace the project's own report with a part of one.
        option.xmlpath = option.htmlpath = None
        option.no_header = option.no_summary = True
        # Nothing runs after such an error anyway, and pytest is slow to describe its interruption.
        option.continue_on_collection_errors = True
        option.verbose = getattr(option, "verbose", 0) - 1
        if getattr(option, "tbstyle", "auto") == "auto":
            option.tbstyle = "short"
        if hasattr(option, "numprocesses"):  # xdist: the runner already spreads the work
            option.numprocesses, option.dist = 0, "no"
        config._inicache["cache_dir"] = cache_folder()
        self._note((yield).excinfo)

    def _note(self, excinfo: Any) -> None:
        if excinfo:
            is_wrapped = excinfo[0].__name__ == "ConftestImportFailure"
            self.error = excinfo[1].__cause__ if is_wrapped else excinfo[1]
