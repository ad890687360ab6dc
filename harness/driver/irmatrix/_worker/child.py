"""The life of one child: take on its settings, do its work, and leave as Python would."""

from __future__ import annotations

import ctypes
import importlib
import os
import sys
import tempfile
import unittest
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from .._base.protocol import (
    Request,
)
from .._base.wire import variables_of
from .._channel import Channel, use_channel
from .._migration.facts import watch_warnings
from .._run_in import serve_call
from . import column, coverage, hints, tracing
from .loaders import choose
from .loaders.importing import import_file
from .loaders.script import join_and_run_exit_handlers
from .outcome import Outcome, from_exception
from .paddle_import import PaddleImport, restart
from .reporter import Reporter

_libc = ctypes.PyDLL(None)  # keeps the GIL, so that daemon threads stand still during exit


def _enter_place(request: Request) -> None:
    """The settings that differ among the files that share imports."""
    os.chdir(request["cwd"])
    os.environ["PWD"] = request["cwd"]
    os.environ.update(variables_of(request["variables"][:1]))
    tempfile.tempdir = None
    sys.argv[0] = request["file"]
    importlib.invalidate_caches()
    hints.set_place(request["root"], request["file"])


def _apply_settings(request: Request) -> None:
    sys.argv = [""]
    _enter_place(request)
    os.environ.update(variables_of(request["variables"]))
    sys.path[:0] = request["paths"]
    # For the interpreters that a case starts.
    os.environ["PYTHONPATH"] = os.pathsep.join([*request["paths"][1:], os.environ["PYTHONPATH"]])
    if "numpy.random" in sys.modules:  # or every child would draw the same numbers
        sys.modules["numpy.random"].seed()


def _stop_if_blocked(
    request: Request, reporter: Reporter, obstacle: Outcome | None, whole_column: bool = True
) -> None:
    if obstacle:
        cases = choose.list_without_import(request) or []
        reporter.ask("blocked", **obstacle._asdict(), cases=cases, whole_column=whole_column)
        tracing.complete()
        reporter.ask("done")
        os._exit(0)


def _start_paddle(request: Request, reporter: Reporter, paddle: PaddleImport) -> None:
    starting = {name: os.environ[name] for name in request["mode_variables"]}

    def check(changed: dict[str, str]) -> None:
        obstacle = column.check_file_variables(request, starting, changed)
        _stop_if_blocked(request, reporter, obstacle, whole_column=False)

    def prepare() -> None:
        if not paddle.is_forked:
            coverage.finish_warming()
        obstacle = column.enter(request, reporter)
        _stop_if_blocked(request, reporter, obstacle, whole_column=request["needs_paddle"])

    if paddle.is_forked:
        prepare()
    if request["start"] != "fork" or not paddle.is_forked:
        paddle.await_import(check, prepare)
    if request["start"] == "fork":
        paddle.complete()
    # Once a case has run, it is too late to start again.
    if request["kind"] == "python" and request["needs_paddle"]:
        reporter.before_listing = paddle.complete


def _work(request: Request, reporter: Reporter, paddle: PaddleImport) -> None:
    if request.get("unsupported_reason"):
        _stop_if_blocked(request, reporter, Outcome("unsupported", request["unsupported_reason"]))
    if "values" in request and "call" not in request and not request.get("replays"):
        from .values.watcher import Watcher

        reporter.witness.watcher = Watcher(request)
    _start_paddle(request, reporter, paddle)
    if request.get("list_without_import"):
        reporter.collected(choose.list_without_import(request) or [], imported=False)
    elif "call" in request:

        def load_test_file() -> None:
            if request["kind"] != "model" and not request.get("replays"):
                import_file(Path(reporter.file))
            paddle.complete()

        serve_call(request["call"], load_test_file)
    elif request.get("replays"):
        paddle.complete()
        importlib.import_module("irmatrix._worker.replay.check").run(request["root"])
    else:
        choose.run(request, reporter)


def _free_scopes() -> None:
    """Python's exit would run this capsule's destructor, which frees Paddle's scopes.

    Left to C++'s static destructors, they are freed too late, and the process can abort.
    """
    capsule = getattr(sys.modules.get("paddle.base.libpaddle"), "_cleanup", None)
    if capsule is not None:
        destructor_of = ctypes.pythonapi.PyCapsule_GetDestructor
        destructor_of.restype = ctypes.PYFUNCTYPE(None, ctypes.py_object)
        destructor_of(ctypes.py_object(capsule))(capsule)


def _leave() -> NoReturn:
    """What interpreter exit does that a case can break, without the second that it takes."""
    join_and_run_exit_handlers()
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):
            stream.flush()
    _free_scopes()
    _libc.exit(0)
    raise AssertionError("exit returned")


def _lead(request: Request, paddle: PaddleImport) -> Reporter:
    from .shared.leader import Leader

    def enter() -> None:
        _enter_place(request)
        if paddle.is_forked and request.get("check_column"):
            column.report_unknown_flags(request, reporter)

    leader = Leader(request, paddle)
    reporter = Reporter(use_channel(leader.attempts), request)
    reporter.before_import = lambda import_mode: leader.serve(reporter, enter, import_mode)
    return reporter


def run(request: Request) -> NoReturn:
    paddle = PaddleImport(request)
    is_idle = request.get("unsupported_reason") or request.get("list_without_import")
    if paddle.is_forked and request["start"] == "fresh" and not is_idle:
        restart(request)
    _apply_settings(request)
    watch_warnings()
    if "share" in request:
        reporter = _lead(request, paddle)
    else:
        reporter = Reporter(use_channel(Channel(request["channel"], request["files"])), request)
    try:
        _work(request, reporter, paddle)
    except unittest.SkipTest as skip:
        reporter.report(Outcome("skip", str(skip)))
    except BaseException as error:
        if error is not reporter.escaping:
            reporter.report(from_exception("error", error))
    paddle.cancel()
    if not reporter.has_collected and "call" not in request and not request.get("replays"):
        in_source = choose.list_without_import(request)
        if in_source is not None:
            reporter.ask("source", cases=in_source)
    tracing.complete()
    reporter.ask("done")
    if not reporter.has_work or request.get("replays"):
        os._exit(0)
    _leave()
