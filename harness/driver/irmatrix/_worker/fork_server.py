"""A fork server: imports Paddle once, and then serves.

It leaves Paddle to each child if its files are not expected to import it, or if a GPU is in sight,
since a fork cannot use CUDA once its parent has.
"""

from __future__ import annotations

import gc
import importlib
import json
import os
import socket
import sys
import traceback
from functools import partial
from typing import Callable, NoReturn

from .._base.protocol import ServerSettings
from . import child, coverage, serving, tracing

_RUNNER = 3  # the descriptor of the socket to the runner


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


def _import_paddle(preload: Callable[[], None] | None = None, replays: bool = False) -> None:
    gc.disable()  # collecting would only slow the import
    importlib.import_module("irmatrix._worker.support")  # and with it Paddle
    # Most cases want these. paddle.jit.sot is left out, since it reads variables that files set.
    importlib.import_module("numpy.random")
    importlib.import_module("numpy.testing")
    if preload:
        preload()
    if replays:
        importlib.import_module("irmatrix._worker.replay.wrappers").prepare()
        importlib.import_module("irmatrix._worker.replay.check")
    coverage.finish_warming()
    # A child's collections then leave these pages alone, and so shared.
    gc.freeze()
    gc.enable()


def main() -> NoReturn:
    settings: ServerSettings = json.loads(sys.argv.pop())
    try:
        tracing.install(counts_inspection="request" in settings)
        coverage.start()
        if "request" not in settings:
            runner = socket.socket(fileno=_RUNNER)
            runner.set_inheritable(False)
            if settings["imports_paddle"]:
                preload = partial(_preload, settings, runner) if settings["preload"] else None
                _import_paddle(preload, settings["replays"])
            serving.set_up(settings, _import_paddle)
            child.run(serving.serve(runner))
        # A fresh interpreter, which --debug also uses, so that a debugger sees the case itself.
        child.run(settings["request"])
    except BaseException:
        traceback.print_exc()
    os._exit(1)
