"""Runs code that may not be fit to share in a fork, while its parent stays behind unspoilt."""

from __future__ import annotations

import ctypes
import os
import random
import select
import signal
import socket
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from ..._base.protocol import Answer, Request
from ..._channel import Channel
from .. import tracing
from ..forking import fork
from .hazards import Generators, Hazards

_SET_CHILD_SUBREAPER = 36
_MAX_NOTE_BYTES = 1000
_SOUND = b"\0"


class Refused(BaseException):
    """Raised in the process that stayed behind."""


class Attempts(Channel):
    """It stands in for the channel, since code that talks to the runner cannot be shared."""

    def __init__(self, request: Request) -> None:
        self.files, self._log = request["files"], request["trace"]
        self.runner = socket.socket(fileno=request["share"]["socket"])
        self._seconds = request["share"]["seconds"]
        os.mkdir(self.files)
        with open(self.files + ".out", "ab") as output:
            os.dup2(output.fileno(), 1)
            os.dup2(output.fileno(), 2)

    def in_own_process(self) -> bool:
        return True

    def ask(self, event: str, **fields: object) -> Answer:
        self.refuse("fails" if event in ("result", "blocked") else "talks to irmatrix")

    def begin(self, subject: str, unseeded: Generators) -> None:
        tracing.end()
        logged, self._printed = os.path.getsize(self._log), os.fstat(1).st_size
        reader, self._verdict = os.pipe()
        state = random.getstate()
        attempt = fork()
        random.setstate(state)  # Python seeds it anew in a fork
        if attempt == 0:
            os.close(reader)
            os.setsid()
            ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1)  # so that a daemon is its child too
            tracing.begin(self._log)
            self.hazards = Hazards(self._log, self.files + ".", unseeded)
            return
        os.close(self._verdict)
        is_over = select.select([reader], [], [], self._seconds)[0]
        reason = os.read(reader, _MAX_NOTE_BYTES) if is_over else b"takes too long"
        os.close(reader)
        if reason != _SOUND:
            with suppress(ProcessLookupError):
                os.killpg(attempt, signal.SIGKILL)
        os.waitpid(attempt, 0)
        if reason == _SOUND:
            os._exit(0)
        os.truncate(self._log, logged)
        tracing.begin(self._log)
        note = os.fsencode(f"note {subject} is not shared, because it ") + (reason or b"crashes")
        self.runner.send(note[:_MAX_NOTE_BYTES])
        raise Refused

    def refuse(self, reason: str) -> NoReturn:
        os.write(self._verdict, os.fsencode(reason))
        os._exit(0)

    def end(self) -> bytes:
        """Returns what the code has printed."""
        if hazard := self.hazards.found():
            self.refuse(hazard)
        os.write(self._verdict, _SOUND)
        os.close(self._verdict)
        ctypes.CDLL(None).fflush(None)
        return Path(self.files + ".out").read_bytes()[self._printed :]
