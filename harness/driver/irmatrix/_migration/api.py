"""One Paddle, as seen from outside its interpreter. It is imported at the first question."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from typing import Any

from .._base.versions import release
from .._channel import Message

_BOOTSTRAP = (
    "import sys; sys.path[:] = filter(None, sys.path); "
    "from irmatrix._migration.api_server import main; main()"
)


class Api:
    def __init__(self, interpreter: Message) -> None:
        self.version: str = interpreter["version"]
        self.release = release(self.version)
        self._program: str = interpreter["program"]
        self._process: subprocess.Popen[str] | None = None
        self._answers: dict[tuple[object, ...], Any] = {}

    def start(self) -> subprocess.Popen[str]:
        if self._process is None:
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(
                [self._program, "-c", _BOOTSTRAP],
                stdin=pipe,
                stdout=pipe,
                stderr=subprocess.DEVNULL,
                text=True,
                env={name: value for name, value in os.environ.items() if name[:6] != "FLAGS_"},
            )
        return self._process

    def query(self, function: str, *arguments: object) -> Any:
        """Calls a function of api_server. None if that could not tell."""
        question = (function, *arguments)
        if question not in self._answers:
            process = self.start()
            assert process.stdin and process.stdout
            try:
                print(json.dumps(question), file=process.stdin, flush=True)
                self._answers[question] = json.loads(process.stdout.readline())
            except (OSError, ValueError):
                sys.exit(f"{self._program} ended when it was asked about its Paddle ({question})")
        return self._answers[question]

    def describe(self, name: str) -> Message:
        return self.query("describe", name) or {}

    def has(self, name: str) -> bool:
        return "kind" in self.describe(name)

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
