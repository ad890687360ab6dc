"""Runs as each Python of a `command` rule starts: measures it, and notes how it fails."""

from __future__ import annotations

import importlib
import os
import sys
from types import TracebackType


def _note_failure(
    kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    _print_failure(kind, error, trace)
    from irmatrix._worker.loaders.command import save_failure

    save_failure(error)


def _load_hidden_sitecustomize() -> None:
    own = sys.modules.pop(__name__)
    sys.path.remove(os.path.dirname(__file__))
    try:
        importlib.import_module(__name__)
    except ModuleNotFoundError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, own)


_load_hidden_sitecustomize()
_print_failure, sys.excepthook = sys.excepthook, _note_failure
if "IRMATRIX_COVERAGE" in os.environ:
    importlib.import_module("irmatrix._worker.coverage").start()
