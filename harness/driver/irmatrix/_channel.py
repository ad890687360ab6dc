"""A child's line to the runner: one JSON object out, one back."""

from __future__ import annotations

import fcntl
from _socket import AF_UNIX, SOCK_STREAM, socket
from _thread import allocate_lock
from json import JSONDecoder

# Bound now, because cases patch the os module.
from os import _exit, close, fstat, getpid, read, write
from typing import Any, Callable

from ._base.protocol import Answer
from ._base.wire import encode_line

Message = dict[str, Any]

_decode = JSONDecoder().decode
_OUT_OF_THE_WAY = 200


class Descriptor:
    """A descriptor that is opened anew if a case has closed it or reused its number."""

    def __init__(self, opener: Callable[[], int]) -> None:
        self._opener = opener
        self._number = -1
        self._identity = (-1, -1)

    def _identify(self) -> tuple[int, int] | None:
        try:
            status = fstat(self._number)
        except OSError:
            return None
        return status.st_dev, status.st_ino

    def number(self) -> int:
        if self._identify() != self._identity:
            low = self._opener()
            try:
                self._number = fcntl.fcntl(low, fcntl.F_DUPFD_CLOEXEC, _OUT_OF_THE_WAY)
                close(low)
            except OSError:  # a case has lowered the limit on descriptors
                self._number = low
            self._identity = self._identify() or (-1, -1)
        return self._number


class Channel:
    def __init__(self, address: str, files: str) -> None:
        self.files = files  # the start of a path for what is too big for a message
        self._address = "\0" + address
        self._socket = Descriptor(self._connect)
        self._process = getpid()
        self._lock = allocate_lock()

    def _connect(self) -> int:
        connection = socket(AF_UNIX, SOCK_STREAM)
        connection.settimeout(None)
        connection.connect(self._address)
        return connection.detach()

    def in_own_process(self) -> bool:
        return getpid() == self._process

    def ask(self, event: str, **fields: object) -> Answer:
        """Waiting for the answer lets the runner cut the log exactly here."""
        unsent = encode_line({"event": event, **fields})
        answer = b""
        with self._lock:
            try:
                number = self._socket.number()
                while unsent:
                    unsent = unsent[write(number, unsent) :]
                while not answer.endswith(b"\n"):
                    answer += read(number, 1 << 20) or _exit(1)
            except OSError:  # the runner has gone, or has given up on this process
                _exit(1)
        decoded: Answer = _decode(answer.decode())
        return decoded

    def ask_with_files(self, files: dict[str, list[bytes]], event: str, **fields: object) -> Answer:
        """`files` has what is too big for a message, by suffix. Raises if the runner refuses."""
        for suffix, pieces in files.items():
            with open(self.files + suffix, "wb") as file:
                file.writelines(pieces)
        answer = self.ask(event, **fields)
        if "error" in answer:
            raise RuntimeError(answer["error"])
        return answer


_active: Channel | None = None


def use_channel(channel: Channel) -> Channel:
    global _active
    _active = channel
    return channel


def active_channel(caller: str) -> Channel | None:
    """None outside the runner."""
    if _active and not _active.in_own_process():
        raise RuntimeError(f"{caller} works only in the process that runs the case")
    return _active
