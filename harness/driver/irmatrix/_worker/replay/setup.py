"""Starts the recording in a case's process, and in the Pythons that the case starts."""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING

from . import VARIABLE
from .recording import Writer

if TYPE_CHECKING:
    from .recorder import Recorder


class CaseRecording:
    def __init__(self, root: str, keeps_samples: bool, path: str | None) -> None:
        """A leader has no path, since its forks each get their own."""
        self._root, self._keeps_samples = root, keeps_samples
        self._writer = Writer(None)
        self._recorder: Recorder | None = None
        self._start = 0
        if path:
            self.move(path)

    @classmethod
    def of_parent(cls) -> CaseRecording | None:
        settings = os.environ.get(VARIABLE)
        return cls(*json.loads(settings)) if settings else None

    def move(self, path: str) -> bool:
        os.environ[VARIABLE] = json.dumps([self._root, self._keeps_samples, path])
        return self._writer.move(path)

    def attach_to_paddle(self) -> None:
        from .recorder import Recorder
        from .wrappers import install

        self._recorder = Recorder(self._root, self._writer, self._keeps_samples)
        install(self._recorder)

    def begin_case(self) -> None:
        self._start = self._writer.size()

    def end_case(self, has_passed: bool) -> dict[str, object]:
        """The calls of an import or a fixture go with each case up to the first that passes."""
        self._writer.close(repeated=0 if has_passed else self._start)
        if self._recorder:
            self._recorder.forget_sites()
        is_lost, self._writer.is_lost = self._writer.is_lost, False
        return {"name": "calls", "lost": is_lost}
