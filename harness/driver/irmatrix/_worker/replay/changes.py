"""Finds the samples whose results really differ, and an example for each."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from . import contrast, example
from .columns import Columns, Run
from .contrast import Contrast, Difference
from .execute import Result, Variant

PLAIN = Variant()
_AGAIN, _RESEEDED, _EXACT = Variant(round=1), Variant(seed=1), Variant(in_float64=True)
_STAND_INS = (Variant(stand_in="smooth"), Variant(stand_in="notable"))


@dataclass
class Change:
    """What became of one sample."""

    number: int
    variant: Variant
    difference: Difference
    result: Result
    is_random: bool
    example: str = ""


def _for_reference(variant: Variant) -> Variant:
    return variant._replace(widened=(), lines=None)


class Changes:
    def __init__(self, columns: Columns) -> None:
        self._columns = columns

    def _differences(self, judge: Contrast, number: int, new: Variant) -> list[Difference]:
        old = _for_reference(new)
        before, now = self._columns.old[number, old], self._columns.new[number, new]
        found = [] if before.error else judge.differences(before, now)
        return sorted(found, key=lambda one: one.kind in ("sharing", "wider"))

    def find(self, judge: Contrast, runs: Iterable[Run]) -> dict[Run, Change]:
        """By run. A difference stands if it comes again, and rounding does not explain it."""
        columns, runs = self._columns, list(dict.fromkeys(runs))
        columns.run_old((number, PLAIN) for number, _ in runs)
        runs = [run for run in runs if not columns.old[run[0], PLAIN].error]
        columns.run_new(runs)
        first = {run: self._differences(judge, *run) for run in runs}
        # Chance does not make an integer wider, so that needs no second look.
        wider = [run for run in runs if {one.kind for one in first[run]} == {"wider"}]
        doubted = [run for run in runs if first[run] and run not in wider]
        by_numbers = [run for run in doubted if first[run][0].kind == "values"]
        columns.run_old(
            [
                *((number, one) for number, _ in doubted for one in (_AGAIN, _RESEEDED)),
                *((number, _EXACT) for number, _ in by_numbers),
            ]
        )
        columns.run_new((number, variant._replace(round=1)) for number, variant in doubted)
        confirmed = ((run, next(self._confirm(judge, *run, first[run]), None)) for run in doubted)
        return {
            **{run: Change(*run, first[run][0], columns.new[run], False) for run in wider},
            **{run: change for run, change in confirmed if change},
        }

    def _confirm(
        self, judge: Contrast, number: int, variant: Variant, differences: list[Difference]
    ) -> Iterator[Change]:
        old, new = self._columns.old, self._columns.new
        again = {one.key for one in self._differences(judge, number, variant._replace(round=1))}
        unsteady = {one.key for one in judge.differences(old[number, PLAIN], old[number, _AGAIN])}
        for one in differences:
            if one.key not in again or one.key in unsteady:
                continue
            before = old[number, PLAIN]
            is_random = not contrast.are_identical(before, old[number, _RESEEDED], one.key)
            exact = old.get((number, _EXACT))
            if one.kind != "values" or not contrast.is_rounding(
                one.key, before, new[number, variant], exact, is_random
            ):
                yield Change(number, variant, one, new[number, variant], is_random)

    def _add_example(self, judge: Contrast, change: Change, stand_ins: list[Variant]) -> None:
        columns, number = self._columns, change.number
        sample, variant, shown = columns.samples[number], change.variant, change.difference
        for stand_in in stand_ins:
            found = self._differences(judge, number, stand_in)
            same = [one for one in found if one[:2] == shown[:2]]
            if same:
                variant, shown = stand_in, same[0]
                break
        is_short = sum(one.size for one in sample["arrays"]) <= example.MAX_REAL_ELEMENTS
        if variant.stand_in or is_short:
            results = (
                columns.old[number, _for_reference(variant)],
                columns.new[number, variant],
            )
            change.example = example.write(sample, variant, results, shown, change.is_random)

    def add_examples(self, changes: list[tuple[Contrast, Change]]) -> None:
        stand_ins = [
            []
            if example.is_small(self._columns.samples[change.number])
            else [change.variant._replace(stand_in=one.stand_in) for one in _STAND_INS]
            for _, change in changes
        ]
        runs = [
            (one.number, variant) for (_, one), own in zip(changes, stand_ins) for variant in own
        ]
        self._columns.run_old((number, _for_reference(variant)) for number, variant in runs)
        self._columns.run_new(runs)
        for (judge, change), own in zip(changes, stand_ins):
            self._add_example(judge, change, own)
