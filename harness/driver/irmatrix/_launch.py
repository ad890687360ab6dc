"""The `irmatrix` command of a pip installation: it becomes the C program."""

import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from typing import NoReturn


def main() -> NoReturn:
    # Even when it is not activated, the environment that irmatrix is in is the one that is meant.
    if find_spec("paddle"):
        os.environ.setdefault("IRMATRIX_PYTHON", sys.executable)
    os.environ["IRMATRIX_OWN_PYTHON"] = sys.executable
    with suppress(ImportError, OSError):
        os.environ.setdefault("IRMATRIX_UV", import_module("uv").find_uv_bin())
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and exec would pass that on
    folder, name = os.path.split(sys.argv[0])
    typed = name if folder in os.get_exec_path() else sys.argv[0]
    os.execv(
        os.path.join(os.path.dirname(__file__), "_program", "irmatrix"), [typed, *sys.argv[1:]]
    )
