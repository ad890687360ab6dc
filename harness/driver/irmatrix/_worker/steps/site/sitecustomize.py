"""Runs as each Python of a step starts."""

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


_load_hidden_sitecustomize()
if sys.hexversion >= 0x03090000:  # a step may also start a tool that brings an older Python
    importlib.import_module("irmatrix._worker.steps.inside").start()
