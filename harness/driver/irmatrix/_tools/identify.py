"""Finds this interpreter's versions and GPUs, without the seconds that importing Paddle takes."""

from __future__ import annotations

import os
import sys
from importlib.util import find_spec

_PADDLE_FILES = ("version/__init__.py", "version.py")


def _version(package: str, files: tuple[str, ...], starts: tuple[str, ...]) -> str | None:
    spec = find_spec(package)
    for name in files if spec and spec.origin else ():
        path = os.path.join(os.path.dirname(str(spec and spec.origin)), name)
        if os.path.exists(path):
            with open(path, encoding="utf-8") as source:
                for line in source:
                    if line.lstrip().startswith(starts):
                        return line.replace(":", "=").rpartition("=")[2].strip(" '\"\r\n,")
    return None


def _cuda_devices() -> int:
    """How many devices a CUDA build would find. Rules can show those that the shell hides."""
    if _version("paddle", _PADDLE_FILES, ("cuda_version",)) in (None, "False"):
        return 0
    import ctypes

    if os.environ.get("CUDA_VISIBLE_DEVICES", "0")[:1] in ("", "-"):
        del os.environ["CUDA_VISIBLE_DEVICES"]
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return 0
    count = ctypes.c_int()
    failed = driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count))
    return 0 if failed else count.value


def identify(_: None) -> dict[str, object]:
    return {
        "paddle": _version("paddle", _PADDLE_FILES, ("full_version",)),
        "cuda_devices": _cuda_devices(),
        "python": sys.version.split()[0],
        "numpy": _version(
            "numpy", ("_version.py", "version.py"), ('"version":', "version =", "version: str =")
        ),
    }
