"""Forks a reaper for each job slot that wants one, and a leader for each group of files.

A reaper forks one child at a time and outlives it, to end whatever that child leaves behind. Its
waiting and sweeping are C, shared with the reaper of cmocka programs.
"""

from __future__ import annotations

import ctypes
import inspect
import json
import os
import signal
import socket
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any, Callable

from .._base.places import is_installed, is_standard
from .._base.protocol import Request, ServerSettings
from . import tracing
from .forking import fork

_MAX_REQUEST_BYTES = 1 << 18
_MAX_IMPORT_SECONDS = 600

_reaper: Any = None
_scratch = b""
_import_paddle: Callable[[], None]


def set_up(settings: ServerSettings, import_paddle: Callable[[], None]) -> None:
    global _reaper, _scratch, _import_paddle
    _reaper, _scratch = ctypes.CDLL(settings["reaper"]), os.fsencode(settings["scratch"])
    _import_paddle = import_paddle
    _reaper.path_calls_stop_here.restype = ctypes.c_bool
    if settings.get("enters_tree") and not _reaper.path_calls_stop_here(False):
        raise OSError("cannot enter the working tree")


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


def _reap(connection: socket.socket) -> Request:
    _reaper.reaper_begin()
    for packet, output in _requests(connection):
        process = fork()
        if process == 0:
            request = json.loads(packet)
            if "ahead" in request:
                os.close(output)
                request, output = _start_ahead(request["ahead"], connection)
            _reaper.reaper_enter_child(connection.detach(), output)
            if "tree" in request:
                os.chdir(request["tree"])  # no folder: the keeper takes it as a request to join
            return request  # type: ignore[no-any-return]
        os.close(output)
        _reaper.reaper_watch(connection.fileno(), process, _scratch)
    os._exit(0)


def _index_modules() -> None:
    """inspect would otherwise resolve the path of every module, in each child with a failure."""
    for name, module in list(sys.modules.items()):
        file = type(module) is ModuleType and vars(module).get("__file__")
        if isinstance(file, str) and (is_installed(file) or is_standard(file)):
            vars(inspect)["_filesbymodname"][name] = file
            inspect.modulesbyfile[file] = vars(module).get("__name__", name)


def serve(runner: socket.socket) -> Request:
    """Returns only in a fork: a child or a leader, with its request."""
    _index_modules()
    tracing.end()
    runner.setblocking(True)  # an import may have set a default time limit
    runner.send(b"ready")
    handler = signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # its forks are reaped without a wait
    for packet, descriptor in _requests(runner):
        if fork() == 0:
            runner.close()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            os.set_inheritable(descriptor, False)
            if packet == b"reaper":
                connection = socket.socket(fileno=descriptor)
                connection.setblocking(True)
                request = _reap(connection)
            else:
                request = json.loads(packet)
                request["share"]["socket"] = descriptor
            signal.signal(signal.SIGCHLD, handler or signal.SIG_DFL)
            tracing.begin(request.get("trace", ""))
            return request
        os.close(descriptor)
    os._exit(0)
