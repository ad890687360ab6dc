"""Notes which line of the project writes each file."""

from __future__ import annotations

import json
import sys
from contextlib import suppress
from os import O_APPEND, O_CREAT, O_RDWR, O_WRONLY, close, fsdecode, unlink, write
from os import open as open_file
from os.path import abspath, realpath
from time import time
from types import FrameType
from typing import Any, Callable, TypedDict

from ..._base.places import is_own

_MAX_SITES = 20_000
_open = open


class WriteSite(TypedDict):
    file: str | None
    line: int
    when: float
    is_log: bool


class WriteSites:
    """A process and its forks append to one log. A file keeps the line that last wrote it."""

    def __init__(self, log: str, root: str) -> None:
        self.log, self._root = log, root
        self._noted: dict[str, WriteSite] = {}
        self.handlers: dict[str, Callable[..., None]] = {
            "open": self._on_open,
            "os.rename": self._on_rename,
        }
        handlers = self.handlers

        def on_event(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers:
                with suppress(Exception):  # it would come out of the case's own call
                    handlers[event](*arguments)

        sys.addaudithook(on_event)

    def _is_own(self, file: str) -> bool:
        """A hidden folder has libraries, as after `pip install --target .deps`."""
        return is_own(file, self._root) and "/." not in file[len(self._root) :]

    def _site_here(self) -> WriteSite:
        site: WriteSite = {"file": None, "line": 0, "when": time(), "is_log": False}
        frame: FrameType | None = sys._getframe(1)
        while frame:
            file = frame.f_code.co_filename
            if not file.startswith("<") and self._is_own(abspath(file)):
                site["file"], site["line"] = abspath(file), frame.f_lineno or 0
                break
            site["is_log"] |= frame.f_globals.get("__name__") == "logging"
            frame = frame.f_back
        return site

    def _note(self, path: str, site: WriteSite) -> None:
        known = self._noted.get(path)
        is_known = known and (known["file"], known["line"]) == (site["file"], site["line"])
        if is_known or len(self._noted) >= _MAX_SITES:
            return
        self._noted[path] = site
        descriptor = open_file(self.log, O_WRONLY | O_CREAT | O_APPEND, 0o600)
        try:
            write(descriptor, json.dumps([path, site]).encode() + b"\n")
        finally:
            close(descriptor)

    def note(self, path: Any) -> None:
        name = fsdecode(path)
        if not name.startswith(self.log.rpartition(".")[0] + ".") and ".pyc" not in name:
            self._note(realpath(name), self._site_here())

    def _on_open(self, path: Any, mode: object, flags: int) -> None:
        if flags & (O_WRONLY | O_RDWR) and not isinstance(path, int):
            self.note(path)

    def _on_rename(self, source: Any, target: Any, *folders: int) -> None:
        if ".pyc" not in fsdecode(target):
            known = self._noted.get(realpath(fsdecode(source)))
            self._note(realpath(fsdecode(target)), known or self._site_here())

    def watch_paddle(self) -> None:
        """C++ writes a PIR graph, and raises no event of Python's."""
        core = sys.modules["paddle"].base.core
        original = getattr(core, "serialize_pir_program", None)

        def serialize_pir_program(*args: Any, **kwargs: Any) -> Any:
            __tracebackhide__ = True
            with suppress(Exception):
                self.note(args[1])
            return original and original(*args, **kwargs)

        if original:
            core.serialize_pir_program = serialize_pir_program

    def take(self) -> dict[str, WriteSite]:
        """By real path, what has been noted since the last call."""
        self._noted.clear()
        sites = {}
        with suppress(OSError, ValueError), _open(self.log, "rb") as log:
            unlink(self.log)
            for line in log:
                path, site = json.loads(line)
                sites[path] = site
        return sites
