"""The job that replays a file's calls, and says for each case which of them count."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypedDict

from .._channel import Channel, active_channel
from .._migration.finding import Finding, Versions
from .._migration.reach import call_key
from .._migration.scan import is_silenced
from .._migration.source import Span, line_of, span_at
from .changes import PLAIN, Change, Changes
from .columns import Columns
from .contrast import Contrast, Tolerance
from .course import Call, Course
from .execute import Variant
from .recording import Place, Sample

_MAX_CALL_CHARACTERS = 200
_GRAVEST_FIRST = ("error", "form", "values", "sharing", "wider")


class Subject(TypedDict):
    """A case that has passed in the reference's column."""

    reference: str  # the recordings
    own: str | None
    has_passed: bool  # in this column too
    tolerance: Tolerance


class Job(TypedDict):
    paddle: str  # the reference's column
    mode: str
    names: tuple[str, str]  # of both columns
    versions: tuple[str, str]
    cases: list[Subject]


class Item(NamedTuple):
    sample: Sample
    change: Change
    consequence: Item | None = None  # what a wider integer goes on to do


@dataclass
class Case:
    subject: Subject
    judge: Contrast
    reference: Course
    own: Course
    numbers: list[int]  # of the reference's samples
    items: list[Item] = field(default_factory=list)


def _call(sample: Sample) -> Call:
    return sample["place"], sample["name"]


def _span(place: Place) -> Span:
    return span_at(place[0], place[1:])


def _text_at(span: Span) -> str:
    text = line_of(span.file, span.line)
    if span.column and span.end_column and span.line == span.end_line:
        text = text[span.column - 1 : span.end_column - 1]
    return text.strip()[:_MAX_CALL_CHARACTERS] or f"line {span.line}"


def _counts(case: Case, item: Item, is_strict: bool) -> bool:
    """The project may do something else on the new Paddle, on purpose."""
    sample, kind, own = item.sample, item.change.difference.kind, case.own
    call = _call(sample)
    if kind == "sharing" and call not in case.reference.written:
        return False
    if not own.has_reached(call):
        return not case.subject["has_passed"] and not sample["is_paddles"]
    if kind == "error" and own.has_raised(call):
        return not own.falls_back(call, case.reference)
    is_whole = case.subject["has_passed"]
    return not (is_strict and is_whole) or own.may_have_made(call, sample["signature"])


class Check:
    def __init__(self, job: Job, channel: Channel, root: str) -> None:
        self._job, self._root = job, root
        self._versions = Versions(*job["versions"])
        self._columns = Columns(channel, job["paddle"], job["mode"])
        self._changes = Changes(self._columns, self._versions)
        self._judges: dict[Tolerance, Contrast] = {}
        self._cases = []
        for subject in job["cases"]:
            absolute, relative = subject["tolerance"]
            judge = Contrast(channel, job["names"], (absolute, relative))
            judge = self._judges.setdefault((absolute, relative), judge)
            reference = Course(subject["reference"])
            numbers = [self._columns.add(sample) for sample in reference.samples]
            self._cases.append(Case(subject, judge, reference, Course(subject["own"]), numbers))

    def _find(self, wanted: list[tuple[Case, int, Variant]]) -> dict[object, Change]:
        found: dict[object, Change] = {}
        for judge in self._judges.values():
            runs = [(number, variant) for case, number, variant in wanted if case.judge is judge]
            changes = self._changes.find(judge, runs)
            found.update(((judge, *run), change) for run, change in changes.items())  # type: ignore[misc]
        return found

    def _add_plain_items(self) -> None:
        found = self._find([(case, one, PLAIN) for case in self._cases for one in case.numbers])
        for case in self._cases:
            for sample, number in zip(case.reference.samples, case.numbers):
                if (case.judge, number, PLAIN) in found:
                    case.items.append(Item(sample, found[case.judge, number, PLAIN]))

    def _follow_wider(self, case: Case) -> None:
        """Gives each integer that has become wider to the calls that got it, and so on."""
        origins = {
            item.sample["tag"]: item
            for item in case.items
            if item.change.difference.kind == "wider"
        }
        tried: set[tuple[int, Variant]] = set()
        fine: list[Sample] = []
        while True:
            runs = {}
            for index, sample in enumerate(case.reference.samples):
                widened = tuple(int(one) for one, tag in sample["tags"].items() if tag in origins)
                if widened and (index, Variant(widened=widened)) not in tried:
                    runs[index] = Variant(widened=widened)
            if not runs:
                break
            tried.update(runs.items())
            found = self._find([(case, case.numbers[index], one) for index, one in runs.items()])
            for index, variant in runs.items():
                sample = case.reference.samples[index]
                origin = origins[sample["tags"][str(variant.widened[0])]]
                change = found.get((case.judge, case.numbers[index], variant))
                if not change or change.difference.kind in ("wider", "sharing"):
                    fine.append(sample)
                    if change:
                        origins.setdefault(sample["tag"], origin)
                elif not any(item.sample is sample for item in case.items):
                    if self._is_seen(case, Item(sample, change)):
                        case.items.append(origin._replace(consequence=Item(sample, change)))
        # Such a call fails only with the old Paddle's int32, which it will get only after a cure.
        if not any(item.consequence for item in case.items):
            case.items = [
                item
                for item in case.items
                if item.change.difference.kind != "error"
                or not any(item.sample is one for one in fine)
            ]

    def _is_seen(self, case: Case, item: Item) -> bool:
        """A call that went through in the case's own run cannot be one that raises."""
        call, change = _call(item.sample), item.change
        result = self._columns.new[change.number, change.variant]
        if result.error and not result.has_crashed and not case.own.has_raised(call):
            if case.subject["has_passed"] or case.own.has_made(call, item.sample["signature"]):
                return False
        return _counts(case, item, is_strict=False)

    def _choose(self, case: Case) -> None:
        """One item for each call: the gravest, and of those the one with the fewest numbers."""
        items = [item for item in case.items if self._is_seen(case, item)]
        # Other kinds of arguments are the project's doing, unless an earlier change explains them.
        has_change = any(
            _counts(case, item, is_strict=True) and item.change.difference.kind != "wider"
            for item in items
        )
        chosen: dict[object, Item] = {}
        for item in sorted(items, key=self._gravity):
            if has_change or _counts(case, item, is_strict=True):
                chosen.setdefault((*_call(item.sample), self._callee(item.sample)), item)
        built = {
            item.sample["place"]
            for item in chosen.values()
            if item.sample["uses"]
            and item.sample["uses"][-1].name == item.sample["name"]
            and item.change.difference.kind in ("error", "form")
        }
        order = {id(sample): index for index, sample in enumerate(case.reference.samples)}
        case.items = [
            item
            for item in sorted(chosen.values(), key=lambda item: order[id(item.sample)])
            if item.sample["is_indirect"]
            and not item.change.difference.kind == "error"
            or not any(use.place in built - {item.sample["place"]} for use in item.sample["uses"])
        ]

    def _gravity(self, item: Item) -> tuple[int, int]:
        kind = (item.consequence or item).change.difference.kind
        return _GRAVEST_FIRST.index(kind), sum(one.size for one in item.sample["arrays"])

    def _callee(self, sample: Sample) -> str:
        is_member = "." not in sample["name"]
        return sample["uses"][-1].name if is_member and sample["uses"] else sample["name"]

    def _error_of(self, item: Item) -> tuple[str | None, Any]:
        result = self._columns.new[item.change.number, item.change.variant]
        return result.error, result.facts

    def _to_json(self, case: Case, item: Item) -> dict[str, object] | None:
        sample, change, consequence = item.sample, item.change, item.consequence
        place = change.place or sample["place"]
        finding = Finding(change.cause, _span(place), "replay")
        error, facts = self._error_of(consequence or item)
        is_benign = change.difference.kind == "wider" and not consequence
        kind = "breaks" if error else "benign" if is_benign else "differs"
        if not error and is_silenced(finding):
            return None
        subject, text = _text_at(_span(sample["place"])), change.difference.text
        if sample["is_indirect"]:
            subject = f"{self._callee(sample)} within {subject}"
        fields: dict[str, object] = {**finding.to_json(self._versions), "kind": kind}
        if consequence:
            later = _span(consequence.sample["place"])
            where = f"{os.path.relpath(later.file, self._root)}:{later.line}"
            text += f"; so at {where}, {consequence.change.difference.text}"
            fields["consequence"] = later._asdict()
        elif facts:
            fields["facts"] = {**facts, "positions": [(place[0], place[1:])]}
        return {
            **fields,
            "callee": self._callee(sample),
            "subject": subject,
            "text": text,
            "error": error,
            "difference": change.difference.detail
            and {**change.difference.detail, "call": subject},
            "example": change.example or None,
            "is_unreached": not case.own.has_reached(_call(sample)),
        }

    def _reach(self) -> dict[str, dict[str, bool]]:
        """For each of the project's calls that was reached, whether it was replayed."""
        reach: dict[str, dict[str, bool]] = {}
        for case in self._cases:
            replayed = {_call(sample) for sample in self._replayed(case)}
            for place, name in case.reference.direct:
                calls = reach.setdefault(os.path.relpath(place[0], self._root), {})
                key = call_key(place[1:], is_operator=bool(re.search(r"\.__\w+__$", name)))
                calls[key] = calls.get(key, False) or (place, name) in replayed
        return reach

    def _replayed(self, case: Case) -> Iterator[Sample]:
        for sample, number in zip(case.reference.samples, case.numbers):
            if not self._columns.old[number, PLAIN].error:
                yield sample

    def _note(self, case: Case, replayed: set[tuple[Call, str]]) -> str | None:
        places = list(dict.fromkeys(place[:2] for place, _ in case.reference.left_out(replayed)))
        if not places:
            return None
        others = f" and {len(places) - 1} more lines" if len(places) > 1 else ""
        first = f"{os.path.relpath(places[0][0], self._root)}:{places[0][1]}"
        return f"some calls could not be replayed, at {first}{others}"

    def run(self) -> dict[str, object]:
        self._add_plain_items()
        for case in self._cases:
            self._follow_wider(case)
            self._choose(case)
        changes = {
            id(item.change): (case.judge, item.change)
            for case in self._cases
            for item in case.items
        }
        self._changes.explain(list(changes.values()))
        replayed = {
            (_call(one), one["signature"]) for case in self._cases for one in self._replayed(case)
        }
        cases = [
            {
                "note": self._note(case, replayed),
                "calls": list(filter(None, (self._to_json(case, item) for item in case.items))),
                "is_compared": any(True for _ in self._replayed(case)),
                "has_graphs": case.reference.has_graphs,
            }
            for case in self._cases
        ]
        return {"cases": cases, "reach": self._reach()}


def run(root: str) -> None:
    channel = active_channel("a replay")
    assert channel
    job: Any = channel.ask("replay")
    channel.ask("replayed", **Check(job, channel, root).run())
