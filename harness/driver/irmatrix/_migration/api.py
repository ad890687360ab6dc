"""One Paddle, as seen from outside its interpreter. It is imported at the first question."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from typing import Any, Literal, TypedDict

from .._base.versions import release
from .._base.wire import ANSWER_MARK, encode_line, python_command


class Details(TypedDict, total=False):
    """Of a dotted name. It has `missing` or `kind`, or nothing if that could not be told."""

    missing: str  # the first part of the name that does not exist
    kind: Literal["module", "class", "function", "field", "value"]
    is_property: bool
    identity: int
    parameters: list[tuple[str, str, bool]]  # the name, its kind, and whether it is required
    aliases: list[str]  # other names that it accepts for them
    is_recorded: bool  # its calls are replayed
    successor: str  # what its deprecation notice names


class Api:
    def __init__(self, program: str, version: str) -> None:
        self.version = version
        self.release = release(self.version)
        self._program = program
        self._process: subprocess.Popen[bytes] | None = None
        self._answers: dict[tuple[object, ...], Any] = {}

    def start(self) -> subprocess.Popen[bytes]:
        if self._process is None:
            self._process = subprocess.Popen(
                [*python_command(self._program, "_tools.ask"), "paddle-api"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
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
                process.stdin.write(encode_line(question))
                process.stdin.flush()
                line = next(line for line in process.stdout if ANSWER_MARK in line)
                self._answers[question] = json.loads(line.partition(ANSWER_MARK)[2])
            except (OSError, StopIteration):
                sys.exit(f"{self._program} ended when it was asked about its Paddle ({question})")
        return self._answers[question]

    def describe(self, name: str) -> Details:
        return self.query("describe", name) or Details()

    def has(self, name: str) -> bool:
        return "kind" in self.describe(name)

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
