"""Virtual environments in the user's cache, each made once."""

from __future__ import annotations

import fcntl
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from .refusal import Refusal
from .uv import say


def python_of(folder: Path) -> Path:
    return folder / "bin/python"


def site_of(folder: Path) -> Path:
    return next(folder.glob("lib/python3*/site-packages"))


def is_ready(folder: Path) -> bool:
    return (folder / "ready").exists() and os.access(python_of(folder), os.X_OK)


def remove(folder: Path) -> None:
    if folder.is_symlink():
        folder.unlink()
    shutil.rmtree(folder, ignore_errors=True)


def made_once(folder: Path, make: Callable[[Path], None]) -> Path:
    if is_ready(folder):
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock = open(f"{folder}.lock", "w")
    except OSError as error:
        where = f"{folder.parent} (IRMATRIX_CACHE names another cache)"
        raise Refusal(f"cannot write in {where}: {error.strerror}") from None
    with lock:
        os.set_inheritable(lock.fileno(), True)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say(f"waiting for another run, which is making {folder}")
            fcntl.flock(lock, fcntl.LOCK_EX)
        if not is_ready(folder):
            remove(folder)
            try:
                make(folder)
            except BaseException:
                remove(folder)
                raise
            (folder / "ready").touch()
        fcntl.flock(lock, fcntl.LOCK_UN)  # also for a daemon that a build has left behind
    return folder
