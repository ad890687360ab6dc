"""Puts a child into its column, and finds out whether its cases can run there."""

from __future__ import annotations

import importlib
import os

from .._base.protocol import (
    Request,
)
from .._migration.facts import forget_warnings
from .outcome import Outcome
from .paddle_import import TRUTH
from .reporter import Reporter


def check_file_variables(
    request: Request, column: dict[str, str], changed: dict[str, str]
) -> Outcome | None:
    """`unsupported` if the file has overridden a variable that makes the column what it is."""
    for name in request["mode_variables"]:
        values = [str(value).lower() for value in (column[name], changed.get(name, column[name]))]
        if len({TRUTH.get(value, value) for value in values}) > 1:
            act = f"sets {name}={changed[name]}" if changed[name] else f"unsets {name}"
            reason = (
                f"this file {act} before it imports Paddle, and this column needs {column[name]}"
            )
            return Outcome("unsupported", reason)
    return None


def report_unknown_flags(request: Request, reporter: Reporter) -> None:
    from .._modes import IR_FLAGS, read_flag

    for name in request["mode_flags"]:
        if name not in IR_FLAGS and read_flag(name) is None:
            reporter.ask("unknown_flag", name=name)


def _check_paddle(request: Request, reporter: Reporter) -> Outcome | None:
    from .support import check_flags, check_to_static

    obstacle = check_flags()
    if obstacle or not request.get("check_column"):
        return obstacle
    report_unknown_flags(request, reporter)
    kind = os.environ.get("IRMATRIX_TO_STATIC")
    return check_to_static(kind, request["uses_cuda"]) if kind else None


def enter(request: Request, reporter: Reporter) -> Outcome | None:
    """Called once Paddle is imported. Returns why no case can run in this column, if none can."""
    from .._modes import ModeGuard

    forget_warnings()  # those of the import are no advice on a later failure
    restores = os.environ["IRMATRIX_MODE"] != "default"
    reporter.settle_mode = ModeGuard(request["mode_variables"], restores).settle
    obstacle = _check_paddle(request, reporter)
    if obstacle or request.get("list_without_import"):
        return obstacle
    for name in request["preload"]:  # the fork server has them already, unless one failed there
        importlib.import_module(name)
    if reporter.witness.watcher:
        reporter.witness.watcher.attach_to_paddle()
    if "shims" in request.get("experiment", {}):
        from .._migration import shims

        shims.install(request["experiment"], request["root"])
    if request["static"]:
        importlib.import_module("paddle").enable_static()
    return None
