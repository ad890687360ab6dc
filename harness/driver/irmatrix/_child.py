"""The life of one forked child: take on its settings, do its work, and leave as Python would."""

from __future__ import annotations

import atexit
import ctypes
import importlib
import importlib.util
import os
import sys
import tempfile
import threading
import unittest
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import paddle

from . import _source, _unittest
from ._channel import Message, open_channel
from ._inputs import Inputs
from ._modes import IR_FLAGS, ModeGuard, read_flag
from ._outcome import Outcome, from_exception
from ._reporter import Reporter
from ._run_in import serve_call
from ._support import check_flags, check_to_static

_libc = ctypes.PyDLL(None)  # keeps the GIL, so that daemon threads stand still during exit


def _apply_settings(request: Message) -> None:
    os.chdir(request["cwd"])
    os.environ["PWD"] = request["cwd"]
    os.environ.update(variable.split("=", 1) for variable in request["variables"])
    tempfile.tempdir = None
    sys.argv = [request["file"]]
    sys.path[:0] = request["paths"]
    # For the interpreters that a case starts.
    os.environ["PYTHONPATH"] = os.pathsep.join([*request["paths"][1:], os.environ["PYTHONPATH"]])
    importlib.invalidate_caches()
    if "numpy.random" in sys.modules:  # or every child would draw the same numbers
        sys.modules["numpy.random"].seed()


def _run_pytest(reporter: Reporter, root: Path, why: str) -> None:
    if importlib.util.find_spec("pytest") is None:
        cure = f"install it ({sys.executable} -m pip install pytest), or add a loader rule"
        reporter.report(Outcome("error", f"{why}, but this interpreter has no pytest; {cure}"))
        return
    from . import _pytest

    _pytest.run(reporter, root, os.path.join(tempfile.gettempdir(), ".pytest_cache"))


def _run_file(reporter: Reporter, loader: str, root: Path) -> None:
    path = Path(reporter.file)
    if loader == "pytest" or (loader == "auto" and _source.is_written_for_pytest(path, root)):
        return _run_pytest(reporter, root, "this file is for pytest")
    module = _source.import_file(path)
    overlooked = _unittest.overlooked_test(module, path) if loader == "auto" else None
    if overlooked is None:
        return _unittest.run(module, reporter)
    del sys.modules[module.__name__]
    return _run_pytest(reporter, root, f"only pytest would run {overlooked}")


def _check_column(request: Message, reporter: Reporter) -> Outcome | None:
    """Why no case can run in this column, if none can."""
    if request.get("unsupported_reason"):
        return Outcome("unsupported", request["unsupported_reason"])
    obstacle = check_flags()
    if obstacle or not request.get("check_column"):
        return obstacle
    for name in request["mode_flags"]:
        if name not in IR_FLAGS and read_flag(name) is None:
            reporter.ask("unknown_flag", name=name)
    kind = os.environ.get("IRMATRIX_TO_STATIC")
    return check_to_static(kind) if kind else None


def _work(request: Message, reporter: Reporter) -> None:
    path = Path(reporter.file)
    obstacle = _check_column(request, reporter)
    if obstacle:
        reporter.blocked(obstacle, _source.list_without_import(path) or [])
        return
    if request.get("list_without_import"):
        reporter.collected(_source.list_without_import(path) or [], imported=False)
        return
    for name in request["preload"]:  # the fork server has them already, unless one failed there
        importlib.import_module(name)
    if request["static"]:
        paddle.enable_static()
    if "call" in request:
        serve_call(request["call"], lambda: _source.import_file(path))
    else:
        _run_file(reporter, request["loader"], Path(request["root"]))


def _free_scopes() -> None:
    """Python's exit would run this capsule's destructor, which frees Paddle's scopes.

    Left to C++'s static destructors, they are freed too late, and the process can abort.
    """
    capsule = getattr(paddle.base.libpaddle, "_cleanup", None)
    if capsule is not None:
        destructor_of = ctypes.pythonapi.PyCapsule_GetDestructor
        destructor_of.restype = ctypes.PYFUNCTYPE(None, ctypes.py_object)
        destructor_of(ctypes.py_object(capsule))(capsule)


def _leave() -> NoReturn:
    """What interpreter exit does that a case can break, without the second that it takes."""
    threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):
            stream.flush()
    _free_scopes()
    _libc.exit(0)
    raise AssertionError("exit returned")


def run(request: Message) -> NoReturn:
    _apply_settings(request)
    inputs = Inputs() if request.get("watched") else None
    guard = ModeGuard(request["mode_variables"], restores=os.environ["IRMATRIX_MODE"] != "default")
    reporter = Reporter(open_channel(request["channel"], request["files"]), guard, request)
    try:
        _work(request, reporter)
    except unittest.SkipTest as skip:
        reporter.report(Outcome("skip", str(skip)))
    except BaseException as error:
        if error is not reporter.escaping:
            reporter.report(from_exception("error", error))
    if not reporter.has_collected and "call" not in request:
        in_source = _source.list_without_import(Path(reporter.file))
        if in_source is not None:
            reporter.ask("source", cases=in_source)
    reporter.ask("done", inputs=inputs.paths() if inputs else [])
    if not reporter.has_work:
        os._exit(0)
    _leave()
