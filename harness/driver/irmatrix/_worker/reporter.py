"""Tells the runner which cases a file has, what is about to run, and how it went."""

from __future__ import annotations

import ctypes
import faulthandler
import inspect
import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Callable, NamedTuple

from .._base.protocol import (
    Answer,
    Case,
    Request,
)
from .._channel import Channel, Descriptor
from .._decorators import marks_of
from .._migration.facts import forget_warnings
from . import coverage
from .outcome import Outcome
from .signal_stack import use_signal_stack
from .witness import Testimony, Witness

_flush_c_streams = ctypes.CDLL(None).fflush


class Step(NamedTuple):
    """What is about to run, and who gets its result: some cases, a row of its own, or both."""

    phase: str
    description: str
    cases: Sequence[int] = ()
    row: str | None = None
    has_parts: bool = False  # see Reporter.begin_part


class Reporter:
    def __init__(self, channel: Channel, request: Request) -> None:
        # Puts the IR back and says whether it had been left, once Paddle is imported.
        self.settle_mode: Callable[[], bool] = lambda: False
        # A leader forks here, and the file is then another. It takes pytest's import mode, or "".
        self.before_import: Callable[[str], None] = lambda _: None
        self.before_listing: Callable[[], None] = lambda: None
        self.escaping: BaseException | None = None  # reported already, and still on its way up
        self.has_collected = False
        self.witness = Witness(request)
        self._names: list[str] = []
        self._phase = ""
        self.has_work = True
        self.connect(channel, request)

    def connect(self, channel: Channel, request: Request) -> None:
        self.file = request["file"]
        self._channel = channel
        self._has_tree = "tree" in request
        self._is_rerun = request.get("is_rerun", False)
        self._case_is_announced = True
        self._dump_signal = request["dump_signal"]
        flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND
        self._stack = Descriptor(lambda: os.open(channel.files + ".stack", flags, 0o600))
        self.catch_stacks()

    def catch_stacks(self) -> None:
        with suppress(OSError):  # out of descriptors: a crash is then reported without a stack
            faulthandler.enable(self._stack.number())
            faulthandler.register(self._dump_signal, self._stack.number())
            use_signal_stack()

    def ask(self, event: str, **fields: object) -> Answer:
        _flush_c_streams(None)
        if not self._channel.in_own_process():
            # A case forked and both copies came back. Only the original speaks for the case.
            os._exit(int(fields.get("verdict") in ("fail", "error")))
        return self._channel.ask(event, **fields)

    def describe(self, name: str, function: object, owner: type | None) -> Case:
        code = getattr(inspect.unwrap(function), "__code__", None) if callable(function) else None
        return {
            "name": name,
            "group": owner.__name__ if owner else "",
            "line": code.co_firstlineno if code and code.co_filename == self.file else 0,
            "marks": marks_of(function, owner),
        }

    def collected(
        self, cases: list[Case], imported: bool = True, may_be_empty: bool = False
    ) -> list[int]:
        """The indexes of the cases that this process is to run."""
        self.before_listing()
        answer = self.ask("collected", cases=cases, imported=imported, may_be_empty=may_be_empty)
        self.has_collected = True
        self._names = [case["name"] for case in cases]
        self.has_work = bool(answer["run"])
        return answer["run"]

    def begin_only_case(self, name: str) -> bool:
        """For a file that is one case. Returns whether this process is to run it."""
        if self.collected([{"name": name}]):
            self.begin(Step("case", f"the {name}", [0]))
        return self.has_work

    def warn(self, text: str) -> None:
        self.ask("warning", text=text)

    def begin(self, step: Step) -> None:
        self.settle_mode()
        forget_warnings()
        self._phase = step.phase
        if self.witness.watcher:
            is_case = step.phase == "case" and step.cases
            name = self._names[step.cases[0]] if is_case else f"{step.description} {step.row}"
            self.witness.watcher.begin_step(name)
        self.ask("step", **step._asdict())
        self._case_is_announced = not self._is_rerun
        self.catch_stacks()
        if step.phase == "case" and step.cases:
            self.witness.begin_case(self._names[step.cases[0]])

    def begin_part(self, fixture: str | None) -> None:
        """Within a case: a fixture that it shares with others, or else the case proper.

        A rerun must not be given the files of a fixture that it is about to run itself.
        """
        if self._has_tree and (fixture or not self._case_is_announced):
            self.ask("part", fixture=fixture)
            self._case_is_announced = not fixture

    def report(self, outcome: Outcome) -> None:
        """Gives the outcome to the step last begun, or else to the file's own row."""
        left_mode = self.settle_mode()
        coverage.save()
        seen = self.witness.end_case(outcome) if self._phase == "case" else Testimony(outcome)
        fields = {**seen.outcome._asdict(), "value_log": seen.value_log, "reach": seen.reach}
        self.ask("result", **fields, left_mode=left_mode)
