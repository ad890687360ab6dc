"""A fork server: imports Paddle once, then forks a reaper for each job slot that wants one.

A reaper forks one child at a time and outlives it, to end whatever that child leaves behind. Its
waiting and sweeping are C, shared with the reaper of cmocka programs.

A fork cannot use CUDA once its parent has, so with a GPU in sight the server leaves Paddle to each
child, which imports it while the child before it runs.
"""

from __future__ import annotations

import ctypes
import gc
import importlib
import json
import os
import signal
import socket
import sys
import traceback
from collections.abc import Iterator
from functools import partial
from typing import Callable, NoReturn

from .._base.protocol import (
    Request,
    ServerSettings,
    SharedSettings,
)
from . import child, coverage, tracing
from .forking import fork

_RUNNER = 3  # the descriptor of the socket to the runner
_MAX_REQUEST_BYTES = 1 << 18
_MAX_NOTE_BYTES = 1000
_MAX_IMPORT_SECONDS = 600


def _preload(settings: ServerSettings, runner: socket.socket) -> None:
    """If this fails, the runner starts a server without them, and each child tries them."""
    runner.send(b"preloading")
    sys.path[:0] = settings["paths"]
    for name in settings["preload"]:
        try:
            importlib.import_module(name)
        except ModuleNotFoundError as error:
            if f"{name}.".startswith(f"{error.name}."):
                runner.send(f"missing {name}".encode())
            raise
    del sys.path[: len(settings["paths"])]


def _import_paddle(preload: Callable[[], None] | None = None) -> None:
    gc.disable()  # collecting would only slow the import
    importlib.import_module("irmatrix._worker.support")  # and with it Paddle
    # Most cases want these. paddle.jit.sot is left out, since it reads variables that files set.
    importlib.import_module("numpy.random")
    importlib.import_module("numpy.testing")
    if preload:
        preload()
    coverage.finish_warming()
    # A child's collections then leave these pages alone, and so shared.
    gc.freeze()
    gc.enable()


def _requests(connection: socket.socket) -> Iterator[tuple[bytes, int]]:
    """Each comes with one descriptor. They end when the runner hangs up."""
    while True:
        try:
            request, descriptors, _, _ = socket.recv_fds(connection, _MAX_REQUEST_BYTES, 1)
        except ConnectionError:
            return
        if not request:
            return
        yield request, descriptors[0]


def _start_ahead(log: str, connection: socket.socket) -> tuple[Request, int]:
    """Imports Paddle, and only then takes a request. If this fails, a usual child gets that."""
    signal.alarm(_MAX_IMPORT_SECONDS)
    tracing.begin(log, counts_inspection=False)
    _import_paddle()
    signal.alarm(0)
    for packet, output in _requests(connection):
        request = json.loads(packet)
        tracing.move_log(log, request.get("trace", ""))
        return request, output
    os._exit(0)


def _reap(connection: socket.socket, reaper: ctypes.CDLL, scratch: bytes) -> NoReturn:
    reaper.reaper_begin()
    for packet, output in _requests(connection):
        process = fork()
        if process == 0:
            request = json.loads(packet)
            if "ahead" in request:
                os.close(output)
                request, output = _start_ahead(request["ahead"], connection)
            reaper.reaper_enter_child(connection.detach(), output)
            if "tree" in request:
                os.chdir(request["tree"])  # no folder: the keeper takes it as a request to join
            tracing.begin(request.get("trace", ""))
            child.run(request)
        os.close(output)
        reaper.reaper_watch(connection.fileno(), process, scratch)
    os._exit(0)


def _share(runner: socket.socket, shared: SharedSettings) -> None:
    from .shared.warm import warm

    def report(text: str) -> None:
        runner.send(b"note " + os.fsencode(text)[:_MAX_NOTE_BYTES])

    warm(shared, report)


def _serve(settings: ServerSettings, runner: socket.socket) -> NoReturn:
    reaper = ctypes.CDLL(settings["reaper"])
    reaper.path_calls_stop_here.restype = ctypes.c_bool
    if settings.pop("enters_tree", False) and not reaper.path_calls_stop_here(False):
        raise OSError("cannot enter the working tree")
    tracing.end()
    runner.send(b"ready")
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # its forks are reaped without a wait
    for request, descriptor in _requests(runner):
        if fork() == 0:
            runner.close()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            connection = socket.socket(fileno=descriptor)
            connection.set_inheritable(False)
            if request == b"reaper":
                _reap(connection, reaper, os.fsencode(settings["scratch"]))
            _share(connection, json.loads(request))
            _serve(settings, connection)
        os.close(descriptor)
    os._exit(0)


def main() -> NoReturn:
    settings: ServerSettings = json.loads(sys.argv.pop())
    try:
        tracing.install(counts_inspection="request" in settings)
        coverage.start()
        if "request" not in settings:
            runner = socket.socket(fileno=_RUNNER)
            runner.set_inheritable(False)
            if settings["imports_paddle"]:
                _import_paddle(partial(_preload, settings, runner) if settings["preload"] else None)
            _serve(settings, runner)
        # A fresh interpreter, which --debug also uses, so that a debugger sees the case itself.
        child.run(settings["request"])
    except BaseException:
        traceback.print_exc()
    os._exit(1)
