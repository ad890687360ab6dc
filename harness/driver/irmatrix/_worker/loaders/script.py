"""Runs a script as one case, as `python SCRIPT ARGUMENT...` would."""

from __future__ import annotations

import atexit
import gc
import sys
import threading
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

from ..._base.protocol import (
    Request,
)
from ..outcome import Outcome, from_exception
from ..reporter import Reporter
from ..steps.failures import Failures, exit_outcome


def new_main_module() -> ModuleType:
    module = sys.modules["__main__"] = ModuleType("__main__")
    return module


def join_and_run_exit_handlers() -> None:
    threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()


def _execute(module: ModuleType, path: str, failures: Failures) -> Outcome:
    module.__file__ = path
    module.__loader__ = SourceFileLoader("__main__", path)
    try:
        exec(compile(Path(path).read_bytes(), path, "exec", dont_inherit=True), vars(module))
    except SystemExit as leaving:
        outcome = exit_outcome(leaving)
        if outcome and leaving.code not in (None, 0):
            return outcome
        if outcome:
            failures.add("the script", outcome)
    except BaseException as error:
        return from_exception("fail", error)
    return Outcome("pass")


def run(request: Request, reporter: Reporter) -> None:
    sys.argv += request["arguments"]
    module = new_main_module()
    module.__file__ = reporter.file
    reporter.before_import("")
    if not reporter.begin_only_case("script"):
        return
    assert reporter.witness.step
    outcome = _execute(module, reporter.file, reporter.witness.step.failures)
    join_and_run_exit_handlers()
    reporter.report(outcome)
    # As at Python's exit, this writes out the files that the script left open.
    vars(module).clear()
    gc.collect()
