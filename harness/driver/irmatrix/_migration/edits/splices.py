"""An edit is a list of splices: the least pieces of text that it takes out and puts in."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple, Optional

from .syntax import Point


class Splice(NamedTuple):
    start: Point
    end: Point
    text: str
    order: int = 0  # among those at one point, so that an edit within another stays within it

    @property
    def added_lines(self) -> int:
        return self.text.count("\n") - (self.end[0] - self.start[0])


Edit = Optional[list[Splice]]  # None if it cannot be written here


def from_json(fields: list[Any]) -> Splice:
    start, end, text, order = fields
    return Splice(tuple(start), tuple(end), text, order)


def joined(*edits: Edit) -> Edit:
    if not edits or any(edit is None for edit in edits):
        return None
    return list(dict.fromkeys(splice for edit in edits for splice in edit or ()))


def overlap(first: Splice, second: Splice) -> bool:
    if first == second:
        return False
    if first[:2] == second[:2]:
        return first.start != first.end or (first.order == second.order and not first.added_lines)
    return first.start < second.end and second.start < first.end


def in_order(splices: Iterable[Splice]) -> list[Splice]:
    return sorted(set(splices), key=lambda one: (one.start, one.end, one.order, one.text))


def apply(lines: list[str], splices: Iterable[Splice], newline: str = "\n", first: int = 1) -> str:
    """`lines` have their ends, and the first of them has the number `first`."""
    starts = [0]
    for line in lines:
        starts.append(starts[-1] + len(line))
    text, pieces, done = "".join(lines), [], 0
    for splice in in_order(splices):
        start, end = (starts[line - first] + column for line, column in splice[:2])
        pieces += [text[done:start], splice.text.replace("\n", newline)]
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def aligned(splices: Iterable[Splice]) -> tuple[list[Splice], list[Splice]]:
    """Blank lines for the old text, and the splices with blank lines for the new one, such that
    every line has one number in both. Only an edit of whole statements adds or removes lines."""
    padding, padded = [], []
    for number, splice in enumerate(in_order(splices)):
        if splice.added_lines > 0:
            start = (splice.start[0], 0)
            padding.append(Splice(start, start, "\n" * splice.added_lines, number))
        padded.append(splice._replace(text=splice.text + "\n" * -splice.added_lines))
    return padding, padded
