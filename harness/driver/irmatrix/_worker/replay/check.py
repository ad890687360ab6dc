"""The job that replays a file's calls, and says for each case which of them count."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import Any, TypedDict

from ..._channel import Channel, active_channel
from ..._migration.edits.rewrite import Rewrite
from ..._migration.finding import Finding, Versions
from ..._migration.reach import call_key
from ..._migration.scan import is_silenced
from ..._migration.source import Span, line_of, span_at
from . import edited, example, wider
from .cases import Case, Item, Made, Subject, call_of, callee_of
from .changes import PLAIN, Changes
from .columns import Columns
from .contrast import Contrast, Tolerance
from .course import Call, Course
from .execute import Variant
from .recording import Place, Sample
from .remedies import Remedies, Remedy

_MAX_CALL_CHARACTERS = 200


class Job(TypedDict):
    paddle: str  # the reference's column
    mode: str
    names: tuple[str, str]  # of both columns
    versions: tuple[str, str]
    cases: list[Subject]
    edits: list[tuple[list[Any], str]]  # a span and a rewrite that this column's project has


def _span(place: Place) -> Span:
    return span_at(place[0], place[1:])


def _text_at(span: Span) -> str:
    text = line_of(span.file, span.line)
    if span.column and span.end_column and span.line == span.end_line:
        text = text[span.column - 1 : span.end_column - 1]
    return text.strip()[:_MAX_CALL_CHARACTERS] or f"line {span.line}"


class Check:
    def __init__(self, job: Job, channel: Channel, root: str) -> None:
        self._root = root
        self._versions = Versions(*job["versions"])
        self._edits = {Span(*span): Rewrite.from_json(text) for span, text in job["edits"]}
        self._columns = Columns(channel, job["paddle"], job["mode"])
        self._changes = Changes(self._columns)
        self._judges: dict[Tolerance, Contrast] = {}
        self._cases = []
        for subject in job["cases"]:
            absolute, relative = subject["tolerance"]
            judge = Contrast(channel, job["names"], (absolute, relative))
            judge = self._judges.setdefault((absolute, relative), judge)
            reference, own = Course(subject["reference"]), Course(subject["own"])
            made = list(filter(None, map(self._made, reference.samples)))
            self._cases.append(Case(subject["has_passed"], judge, reference, own, made))

    def _made(self, sample: Sample) -> Made | None:
        own = sample
        places = [sample["place"], *(use.place for use in sample["uses"])] if self._edits else []
        for place in dict.fromkeys(places):
            rewrite = self._edits.get(_span(place))
            own = (rewrite and edited.rewritten(own, place, rewrite)) or own
        if own is not sample:
            return Made(sample, self._columns.add(sample), Variant(lines=tuple(own["lines"])))
        # On the reference's own Paddle, only an edit can make a difference.
        is_idle = self._edits and self._versions.old == self._versions.new
        return None if is_idle else Made(sample, self._columns.add(sample), PLAIN)

    def _add_items(self) -> None:
        for judge in self._judges.values():
            cases = [case for case in self._cases if case.judge is judge]
            found = self._changes.find(judge, (made[1:] for case in cases for made in case.made))
            for case in cases:
                case.items = [
                    Item(made, found[made[1:]]) for made in case.made if made[1:] in found
                ]

    def _drop_what_is_cast(self) -> None:
        """What the project at once casts, reshapes or detaches away does not matter."""
        casts = {
            id(item): (item.made.number, Variant(lines=tuple(sample["lines"])))
            for case in self._cases
            for item in case.items
            if item.kind in ("form", "wider") or item.change.difference.key.startswith("gradient")
            if not item.made.variant.lines
            if (sample := edited.with_own_cast(item.sample))
        }
        self._columns.run_old(casts.values())
        self._columns.run_new(casts.values())

        def is_cast(case: Case, item: Item) -> bool:
            run = casts.get(id(item))
            if not run or self._columns.old[run].error:
                return False
            found = case.judge.differences(self._columns.old[run], self._columns.new[run])
            return all(one.kind == "sharing" for one in found)

        for case in self._cases:
            case.items = [item for item in case.items if not is_cast(case, item)]

    def _to_json(self, case: Case, item: Item, remedy: Remedy) -> dict[str, object] | None:
        sample, change, consequence = item.sample, item.change, item.consequence
        finding = Finding(remedy.cause, _span(remedy.place), "replay")
        result = (consequence or item).change.result
        kind = "breaks" if result.error else "benign" if item.is_benign else "differs"
        if not result.error and is_silenced(finding):
            return None
        subject, text = _text_at(_span(sample["place"])), change.difference.text
        if sample["is_indirect"]:
            subject = f"{callee_of(sample)} within {subject}"
        fields: dict[str, object] = {**finding.to_json(self._versions), "kind": kind}
        if consequence:
            later = _span(consequence.sample["place"])
            where = f"{os.path.relpath(later.file, self._root)}:{later.line}"
            text += f"; so at {where}, {consequence.change.difference.text}"
            fields["consequence"] = later._asdict()
        elif result.facts:
            fields["facts"] = {**result.facts, "positions": [(remedy.place[0], remedy.place[1:])]}
        if not item.is_benign:
            fields["rewrites"] = [rewrite.to_json() for rewrite in remedy.rewrites]
        detail = change.difference.detail
        return {
            **fields,
            "callee": callee_of(sample),
            "subject": subject,
            "text": text,
            "error": result.error,
            "difference": detail and {**detail, "call": subject},
            "example": change.example or None,
            "rewritten": remedy.text,
            "is_unreached": not case.own.has_reached(call_of(sample)),
        }

    def _reach(self) -> dict[str, dict[str, bool]]:
        """For each of the project's calls that was reached, whether it was replayed."""
        reach: dict[str, dict[str, bool]] = {}
        for case in self._cases:
            replayed = {call_of(sample) for sample in self._replayed(case)}
            for place, name in case.reference.direct:
                calls = reach.setdefault(os.path.relpath(place[0], self._root), {})
                key = call_key(place[1:], is_operator=bool(re.search(r"\.__\w+__$", name)))
                calls[key] = calls.get(key, False) or (place, name) in replayed
        return reach

    def _replayed(self, case: Case) -> Iterator[Sample]:
        for made in case.made:
            if not self._columns.old[made.number, PLAIN].error:
                yield made.sample

    def _note(self, case: Case, replayed: set[tuple[Call, str]]) -> str | None:
        places = list(dict.fromkeys(place[:2] for place, _ in case.reference.left_out(replayed)))
        if not places:
            return None
        others = f" and {len(places) - 1} more lines" if len(places) > 1 else ""
        first = f"{os.path.relpath(places[0][0], self._root)}:{places[0][1]}"
        return f"some calls could not be replayed, at {first}{others}"

    def run(self) -> dict[str, object]:
        self._add_items()
        self._drop_what_is_cast()
        wider.follow(self._cases, self._changes)
        for case in self._cases:
            case.choose_items()
        items = [(case, item) for case in self._cases for item in case.items]
        changes = {
            id(item.change): (case.judge, item.change)
            for case, item in items
            if not item.is_benign or example.is_small(item.sample)
        }
        self._changes.add_examples(list(changes.values()))
        remedies = iter(Remedies(self._columns, self._versions, self._cases).find(items))
        replayed = {
            (call_of(one), one["signature"]) for case in self._cases for one in self._replayed(case)
        }
        cases = [
            {
                "note": None if self._edits else self._note(case, replayed),
                "calls": list(
                    filter(None, [self._to_json(case, item, next(remedies)) for item in case.items])
                ),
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
