"""Holds what a case did on the new Paddle against what it did on the old."""

from __future__ import annotations

import linecache
import os
import re
from collections import Counter
from typing import NamedTuple, TypedDict

from ..._base.protocol import Frame
from ..outcome import Outcome
from ..steps.failures import Failure, is_echo
from ..steps.step import blamed_on
from .course import Course, Raised

_OF_VERSIONS = re.compile(
    r"(?i)(?<![a-z])(version|major|pir|legacy|hasattr|paddle_?v?[23]|current_mode)(?![a-z])"
)
_OF_PROBES = ("ImportError", "ModuleNotFoundError", "AttributeError")  # as code tries for a name


class Account(TypedDict):
    """One run of a case."""

    paddle: str
    lacks_files: bool  # the new Paddle leaves out or spoils a file that this run writes
    course: Course
    values: dict[str, int]  # how many left Paddle at each line
    failures: list[tuple[str, str]]  # the source and the headline of each within a step


class Shortfall(NamedTuple):
    outcome: Outcome | None = None  # in place of the case's own
    is_certain: bool = True  # an error explains it, so chance does not
    note: str | None = None  # for what it leaves out on purpose


def headline(outcome: Outcome) -> str:
    return outcome.message.partition("\n")[0]


def _new_failure(old: Account, failures: list[Failure]) -> Failure | None:
    """The first of a program that failed less often on the old Paddle."""
    excess = Counter(one.source for one in failures) - Counter(one[0] for one in old["failures"])
    known = {tuple(one) for one in old["failures"]}
    new = [one for one in failures if one.source in excess]
    new.sort(key=lambda one: (is_echo(one.outcome), (one.source, headline(one.outcome)) in known))
    return new[0] if new else None


def _frame(root: str, line: str) -> Frame:
    file, _, number = line.rpartition(":")
    return {"file": os.path.join(root, file), "line": int(number), "function": ""}


def _asks_for_version(place: Frame) -> bool:
    """Whether the line belongs to such a condition, or to one on a name that was set by one."""
    lines = linecache.getlines(place["file"])
    above = lines[max(place["line"] - 5, 0) : place["line"]]
    condition = re.search(r"^\s*(el)?if\b(?:(?!:\s*$).)*:?\s*\Z", "".join(above), re.M | re.S)
    code = re.sub(r"\".*?\"|'.*?'|#.*", "", condition[0]) if condition else ""
    names = set(re.findall(r"\b[A-Za-z_]\w*", code))
    settings = [line for line in lines if line.partition(" =")[0].strip() in names]
    return bool(_OF_VERSIONS.search(re.sub(r"\".*?\"|'.*?'|#.*", "", "\n".join([code, *settings]))))


class _Comparison:
    def __init__(self, old: Account, new: Account, root: str) -> None:
        self._old, self._new, self._root = old, new, root
        raised = new["course"]["errors"]
        self._errors = [raised[key] for key in raised if key not in old["course"]["errors"]]
        self._errors.sort(key=lambda error: -error["time"])

    def _fork_before(self, line: str) -> str:
        """The last line on the old Paddle's way to this one that the new Paddle also reached."""
        at, seen = line, set()
        while at and at not in self._new["course"]["visits"] and at not in seen:
            seen.add(at)
            at = self._old["course"]["came_from"].get(at, "")
        return at or line

    def _error_at(self, line: str) -> Raised | None:
        return next((error for error in self._errors if line in error["lines"]), None)

    def _error_in_loop(self) -> Raised | None:
        visits = self._old["course"]["visits"]
        repeated = (
            one for one in self._errors if max(visits.get(at, 0) for at in one["lines"]) > 1
        )
        return next(repeated, None)

    def latest_error(self) -> Raised | None:
        real = (one for one in self._errors if Outcome(*one["outcome"]).exception not in _OF_PROBES)
        return next(real, None)

    def _blame(self, error: Raised, line: str) -> Shortfall:
        remark = f"it caught this, and did not compute what {self._old['paddle']} does at {line}"
        return Shortfall(blamed_on(Failure(error["lines"][0], Outcome(*error["outcome"])), remark))

    def _explain_missing(self, line: str) -> Shortfall:
        fork = self._fork_before(line)
        error = self._error_at(fork)
        if not error and line in self._new["course"]["visits"]:
            return Shortfall()  # the Paddles differ in when they turn a tensor into a number
        place = _frame(self._root, fork)
        if not error and _asks_for_version(place):
            return Shortfall(note=f"the condition at {fork} leaves out {line}")
        error = error or self.latest_error()
        if error:
            return self._blame(error, line)
        text = (
            f"it never gets from here to {line}, where it computes a value on {self._old['paddle']}"
        )
        return Shortfall(Outcome("fail", text, [text], frames=[place]), is_certain=False)

    def of_files(self) -> Shortfall:
        error = self.latest_error()
        if not error or not self._old["lacks_files"]:
            return Shortfall()
        caught = Failure(error["lines"][0], Outcome(*error["outcome"]))
        remark = (
            f"it caught this, and did not write the files that it does on {self._old['paddle']}"
        )
        return Shortfall(blamed_on(caught, remark))

    def of_values(self) -> Shortfall:
        old, new = self._old["values"], self._new["values"]
        fewer = [
            at for at in old if new.get(at, 0) < old[at] and at in self._old["course"]["visits"]
        ]
        missing = [line for line in fewer if line not in new]
        # A fallback computes the same somewhere else.
        if len(new.keys() - old.keys()) >= max(len(missing), 1):
            return Shortfall()
        found = [self._explain_missing(line) for line in missing]
        error = self._error_in_loop() if len(fewer) > len(missing) else None
        if error:
            found.append(self._blame(error, next(line for line in fewer if line in new)))
        found.sort(key=lambda one: (not one.outcome, not one.is_certain, not one.note))
        return found[0] if found else Shortfall()


def judge(
    old: Account, new: Account, own: Outcome, failures: list[Failure], root: str
) -> Shortfall:
    """`own` is how the case itself ended."""
    failure = _new_failure(old, failures)
    comparison = _Comparison(old, new, root)
    if failure and (own.verdict == "pass" or failure.outcome.exception != "SystemExit"):
        return Shortfall(blamed_on(failure, f"this does not fail on {old['paddle']}"))
    if own.verdict == "pass":
        found = comparison.of_values()
        return found if found.outcome else comparison.of_files()._replace(note=found.note)
    own = failure.outcome if failure else own
    error = comparison.latest_error() if own.exception == "SystemExit" else None
    if error:
        caught = Failure(error["lines"][0], Outcome(*error["outcome"]))
        return Shortfall(blamed_on(caught, f"it caught this, and ended with {headline(own)}"))
    return Shortfall(own)
