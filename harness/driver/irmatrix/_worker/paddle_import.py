"""Acts at the moment when a file first imports Paddle.

Paddle reads its variables once, as it is imported. A fork has done that already, so a file that
sets one first is started again in a fresh interpreter, where the file's own import is the real one.
"""

from __future__ import annotations

import copy
import ctypes
import importlib.util
import json
import os
import sys
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from itertools import count, takewhile
from types import ModuleType
from typing import Callable, NoReturn

from .._base.protocol import (
    Request,
)
from .._base.wire import python_command, variables_of
from . import tracing

_STARTING_ENVIRONMENT = dict(os.environ)
_STARTING_FOLDER = os.getcwd()

TRUTH = {"0": False, "false": False, "1": True, "true": True}

# Paddle's own variables, and those of the libraries that it loads.
READ_AT_IMPORT = (
    *("FLAGS_", "GLOG_", "PADDLE_", "CUSTOM_DEVICE_", "CUDA_", "CUDNN_", "CUBLAS_", "NVIDIA_"),
    *("NCCL_", "HIP_", "XPU_", "OMP_", "MKL_", "OPENBLAS_", "DNNL_", "ONEDNN_", "MKLDNN_"),
    *("TRANSLATOR_", "PROTOCOL_BUFFERS_"),
)


def starting_environment(request: Request) -> dict[str, str]:
    """What the fork server was started with, but with this child's own log for the tracer."""
    return {
        **_STARTING_ENVIRONMENT,
        **({tracing.VARIABLE: request["trace"]} if "trace" in request else {}),
    }


def restart(request: Request) -> NoReturn:
    """Turns this process into a fresh interpreter with the same request."""
    os.chdir(_STARTING_FOLDER)
    command = python_command(sys.executable, "_worker.fork_server")
    command.append(json.dumps({"request": request}))
    os.execve(sys.executable, command, starting_environment(request))


def _variables() -> dict[str, str]:
    """From libc, which also knows what os.putenv has set."""
    environ = ctypes.POINTER(ctypes.c_char_p).in_dll(ctypes.CDLL(None), "environ")
    entries = takewhile(bool, (environ[index] for index in count()))
    return variables_of([os.fsdecode(entry) for entry in entries])


class PaddleImport(Loader):
    """An import hook. Make it before the project's folders are on the path, to shadow Paddle."""

    def __init__(self, request: Request) -> None:
        self.start_again: Callable[[], None] = lambda: restart(request)
        self.too_late: Callable[[], None] = self.start_again
        self.is_forked = "paddle" in sys.modules
        self._request = request
        spec = importlib.util.find_spec("paddle")
        assert spec
        self._spec = spec
        self._hidden: dict[str, ModuleType] = {}
        self._before: dict[str, str] | None = None  # while the import is awaited

    def await_import(
        self, check: Callable[[dict[str, str]], None], prepare: Callable[[], None]
    ) -> None:
        """If fresh, `check` gets the file's variables, and `prepare` follows Paddle's import."""
        self._check, self._prepare = check, prepare
        self._first = _variables()
        self.await_again()

    def await_again(self) -> None:
        self.cancel()
        self._before = self._first
        # A preloaded module has Paddle in use, and may look for it in sys.modules.
        if not (self.is_forked and self._request["preload"]):
            names = [name for name in sys.modules if name == "paddle" or name.startswith("paddle.")]
            self._hidden = {name: sys.modules.pop(name) for name in names}
            sys.meta_path.insert(0, self)

    @property
    def is_awaited(self) -> bool:
        return self._before is not None

    def all_modules(self) -> dict[str, ModuleType]:
        return {**self._hidden, **sys.modules}

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name != "paddle":
            return None
        spec = copy.copy(self._spec)
        spec.loader = self
        return spec

    def exec_module(self, module: ModuleType) -> None:
        self.complete()

    def cancel(self) -> None:
        self._before = None
        sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not self]
        sys.modules.update(self._hidden)
        self._hidden = {}

    def complete(self) -> None:
        """Does now what the file's import of Paddle would, unless that has happened."""
        before = self._before
        if before is None:
            return
        self.cancel()
        now = _variables()
        changed = {name: now.get(name, "") for name, _ in before.items() ^ now.items()}
        if not self.is_forked:
            self._check(changed)
            module = sys.modules["paddle"] = importlib.util.module_from_spec(self._spec)
            assert self._spec.loader
            self._spec.loader.exec_module(module)
            self._prepare()
        elif any(name.startswith(READ_AT_IMPORT) for name in changed):
            self.too_late()
