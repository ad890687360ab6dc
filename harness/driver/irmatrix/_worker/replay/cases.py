"""One case's samples that differ, and which of them count against the project."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict

from .changes import Change
from .contrast import Contrast, Tolerance
from .course import Call, Course
from .execute import Variant
from .recording import Sample

_GRAVEST_FIRST = ("error", "form", "values", "sharing", "wider")


class Subject(TypedDict):
    """A case that has passed in the reference's column."""

    reference: str  # the recordings
    own: str | None
    has_passed: bool  # in this column too
    tolerance: Tolerance


class Made(NamedTuple):
    """A sample as this column's copy of the project makes the call."""

    sample: Sample
    number: int
    variant: Variant  # it has other lines if the call has been edited


class Item(NamedTuple):
    made: Made
    change: Change
    consequence: Item | None = None  # what a wider integer goes on to do

    @property
    def sample(self) -> Sample:
        return self.made.sample

    @property
    def kind(self) -> str:
        return self.change.difference.kind

    @property
    def is_benign(self) -> bool:
        return self.kind == "wider" and not self.consequence


def call_of(sample: Sample) -> Call:
    return sample["place"], sample["name"]


def callee_of(sample: Sample) -> str:
    is_member = "." not in sample["name"]
    return sample["uses"][-1].name if is_member and sample["uses"] else sample["name"]


def _gravity(item: Item) -> tuple[int, int]:
    rank = _GRAVEST_FIRST.index((item.consequence or item).kind)
    return rank, sum(one.size for one in item.sample["arrays"])


@dataclass
class Case:
    has_passed: bool
    judge: Contrast
    reference: Course
    own: Course
    made: list[Made]
    items: list[Item] = field(default_factory=list)

    def is_met(self, item: Item) -> bool:
        """The project may do something else on the new Paddle, on purpose."""
        call, own = call_of(item.sample), self.own
        if item.kind == "sharing" and call not in self.reference.written:
            return False
        if item.made.variant.lines:
            return True
        if not own.has_reached(call):
            return not self.has_passed and not item.sample["is_paddles"]
        if item.kind != "error" or item.change.result.has_crashed:
            return True
        if own.has_raised(call):
            return not own.falls_back(call, self.reference)
        return not self.has_passed and not own.has_made(call, item.sample["signature"])

    def _has_same_arguments(self, item: Item) -> bool:
        call = call_of(item.sample)
        if item.made.variant.lines or not self.has_passed or self.own.has_raised(call):
            return True
        return self.own.may_have_made(call, item.sample["signature"])

    def choose_items(self) -> None:
        """One for each call: the gravest, and of those the one with the fewest numbers."""
        items = list(filter(self.is_met, self.items))
        # Other kinds of arguments are the project's doing, unless an earlier change explains them.
        if not any(self._has_same_arguments(one) and one.kind != "wider" for one in items):
            items = list(filter(self._has_same_arguments, items))
        chosen: dict[object, Item] = {}
        for item in sorted(items, key=_gravity):
            chosen.setdefault((call_of(item.sample), callee_of(item.sample)), item)
        # A layer that is built differently differs in each of its calls too.
        misbuilt = {
            (use.place, use.name): item
            for item in chosen.values()
            for use in item.sample["uses"][-1:]
            if use.is_class and use.name == item.sample["name"] and item.kind in ("error", "form")
        }
        order = {id(made): index for index, made in enumerate(self.made)}
        self.items = [
            item
            for item in sorted(chosen.values(), key=lambda item: order[id(item.made)])
            if all(misbuilt.get((use.place, use.name), item) is item for use in item.sample["uses"])
        ]
