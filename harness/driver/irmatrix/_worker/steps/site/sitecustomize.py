"""Runs as each Python of a step starts."""

import atexit
import contextlib
import importlib
import os
import sys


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


def _note_paddle(folder: str) -> None:
    """Whatever Python this is, the step must know whether it had the column's Paddle."""
    path = getattr(sys.modules.get("paddle"), "__file__", None)
    if folder and isinstance(path, str):
        with contextlib.suppress(OSError), open(folder + "/paddles", "ab", buffering=0) as log:
            log.write(os.fsencode(path) + b"\0")


_load_hidden_sitecustomize()
atexit.register(_note_paddle, os.environ.get("IRMATRIX_STEP", ""))
if sys.hexversion >= 0x03090000:  # a step may also start a tool that brings an older Python
    importlib.import_module("irmatrix._worker.steps.inside").start()
