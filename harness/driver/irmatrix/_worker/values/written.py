"""Lists a case's temporary files, and keeps copies of those that hold arrays.

The runner learns of the project's files from the working tree, apart from those that the case
removes again. driver/PROTOCOL.md has the description.
"""

from __future__ import annotations

import stat
from collections.abc import Iterator
from contextlib import suppress
from os import (
    O_CREAT,
    O_EXCL,
    O_RDONLY,
    O_WRONLY,
    close,
    fsdecode,
    getpid,
    lstat,
    mkdir,
    read,
    rename,
    scandir,
    sendfile,
    stat_result,
    unlink,
)
from os import open as open_file
from os.path import basename, dirname, join, realpath
from time import time
from typing import Any

from ..._base.wire import carriable
from .write_sites import WriteSite, WriteSites

_MAX_FILES = 2000
_MAX_SCANNED = 20_000
_MAX_KEPT_BYTES = 2 << 30
_CLOCK_LAG = 0.02  # of the times that files get

# A pickle, .npy, Paddle's own tensors and a PIR graph. Others are known by their names.
_STARTS = (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05", b"\x93NUMPY", bytes(12), b'{"base_c')
_SUFFIXES = (".pdmodel", ".pdiparams", ".npz", ".safetensors")


def _copy(source: int, target_path: str) -> None:
    target = open_file(target_path, O_WRONLY | O_CREAT | O_EXCL, 0o600)
    try:
        offset = 0
        while sent := sendfile(target, source, offset, 1 << 30):
            offset += sent
    finally:
        close(target)


class WrittenFiles:
    def __init__(self, files: str, temporary: str, root: str, sites: WriteSites) -> None:
        self._copies = files + ".written"
        self._temporary, self._root = join(realpath(temporary), ""), join(realpath(root), "")
        self._sites = sites
        self._process, self._began = getpid(), time() - _CLOCK_LAG
        self._listed: dict[str, tuple[int, ...]] = {}  # how each file was when it was last listed
        self._begin()
        # What an earlier process with this folder has left.
        sites.take()
        for path in self._files_below(self._copies):
            unlink(path)
        sites.handlers.update({"os.remove": self._on_remove, "shutil.rmtree": self._on_rmtree})

    def _begin(self) -> None:
        self._files: list[tuple[str, dict[str, object]]] = []
        self._adopted_sites: dict[str, WriteSite] = {}
        self._kept_bytes = 0
        self._is_partial = False

    def _files_below(self, top: str) -> Iterator[str]:
        folders, count = [top], 0
        while folders:
            with suppress(OSError), scandir(folders.pop()) as entries:
                for entry in entries:
                    count += 1
                    if count > _MAX_SCANNED:
                        self._is_partial = True
                        return
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
                    else:
                        yield entry.path

    def _next_copy(self) -> str:
        with suppress(FileExistsError):
            mkdir(self._copies)
        return str(len(self._files))

    def _keep(self, path: str, size: int) -> dict[str, object]:
        source = open_file(path, O_RDONLY)
        try:
            if not (path.endswith(_SUFFIXES) or read(source, 12).startswith(_STARTS)):
                return {}
            if self._kept_bytes + size <= _MAX_KEPT_BYTES:
                with suppress(OSError):  # the disk is full
                    name = self._next_copy()
                    _copy(source, join(self._copies, name))
                    self._kept_bytes += size
                    return {"copy": name}
            return {"is_too_large": True}
        finally:
            close(source)

    def _is_new(self, path: str, status: stat_result) -> bool:
        state = (status.st_ino, status.st_size, status.st_mtime_ns)
        is_new = self._listed.get(path) != state
        self._listed[path] = state
        is_own = path.startswith(self._temporary) or status.st_mtime >= self._began
        return is_new and is_own and stat.S_ISREG(status.st_mode)

    def _add(self, path: str, is_removed: bool) -> None:
        is_temporary = path.startswith(self._temporary)
        with suppress(OSError):
            status = lstat(path)
            if not self._is_new(path, status):
                return
            if len(self._files) == _MAX_FILES:
                self._is_partial = True
                return
            about = {
                "path": path.removeprefix(self._temporary if is_temporary else self._root),
                "is_temporary": is_temporary,
                "is_removed": is_removed,
                "size": status.st_size,
                "when": status.st_mtime,
            }
            self._files.append((path, {**about, **self._keep(path, status.st_size)}))

    def _is_watched(self, path: str) -> bool:
        return getpid() == self._process and join(path, "").startswith(
            (self._temporary, self._root)
        )

    def _on_remove(self, path: Any, folder: int) -> None:
        """Only rmtree gives a folder, and it has been seen to."""
        name = fsdecode(path)
        real = join(realpath(dirname(name)), basename(name)) if folder == -1 else ""
        if self._is_watched(real):
            self._add(real, is_removed=True)

    def _on_rmtree(self, path: Any, *folder: int) -> None:
        top = realpath(fsdecode(path))
        if self._is_watched(top):
            for file in self._files_below(top):
                self._add(file, is_removed=True)

    def hand_over(self) -> dict[str, object]:
        """What a Python that the case has started tells the case's own process."""
        return {"removed": self._files, "sites": self._sites.take(), "copies": self._copies}

    def adopt(self, handed: dict[str, Any]) -> None:
        self._adopted_sites.update(handed["sites"])
        for path, about in handed["removed"][: _MAX_FILES - len(self._files)]:
            with suppress(OSError):
                if "copy" in about:
                    source = join(handed["copies"], about["copy"])
                    about["copy"] = self._next_copy()
                    rename(source, join(self._copies, about["copy"]))
                self._files.append((path, about))

    def finish(self) -> dict[str, object]:
        """The runner takes over the folder of copies. The next file starts another."""
        for path in self._files_below(self._temporary):
            self._add(path, is_removed=False)
        sites = {**self._adopted_sites, **self._sites.take()}
        with suppress(OSError):
            mkdir(self._copies)
        report = {
            "name": "written",
            "files": [{**about, "site": sites.get(path)} for path, about in self._files],
            "sites": {
                carriable(path.removeprefix(self._root)): site
                for path, site in sites.items()
                if path.startswith(self._root)
            },
            "is_partial": self._is_partial,
        }
        self._begin()
        return report
