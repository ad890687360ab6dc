"""Finds the samples whose results really differ, with a cause and an example for each."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from .._base.versions import release
from .._migration import catalogue, shims
from .._migration.causes import MovedParameter
from .._migration.changes import moved_parameter
from .._migration.finding import Cause, Versions
from . import contrast, example
from .columns import Columns
from .contrast import Contrast, Difference
from .execute import Variant
from .recording import Place, Sample

PLAIN = Variant()
_AGAIN, _RESEEDED, _EXACT = Variant(round=1), Variant(seed=1), Variant(in_float64=True)
_STAND_INS = (Variant(stand_in="smooth"), Variant(stand_in="notable"))
_LEAST_LAST = ("error", "form", "values", "sharing", "wider")


@dataclass
class Change:
    """What became of one sample."""

    number: int
    variant: Variant
    difference: Difference
    is_random: bool = False
    cause: Cause | None = None
    place: Place | None = None  # of the line that built what is called, if that is at fault
    example: str = ""


class Changes:
    def __init__(self, columns: Columns, versions: Versions) -> None:
        self._columns, self._versions = columns, versions

    def _differences(self, judge: Contrast, number: int, new: Variant) -> list[Difference]:
        old = new._replace(widened=(), shim=None)
        before, now = self._columns.old[number, old], self._columns.new[number, new]
        found = [] if before.error else judge.differences(before, now)
        return sorted(found, key=lambda one: _LEAST_LAST.index(one.kind) // 3)

    def find(self, judge: Contrast, runs: Iterable[tuple[int, Variant]]) -> dict[object, Change]:
        """By run. A difference stands if it comes again, and rounding does not explain it."""
        columns, runs = self._columns, list(dict.fromkeys(runs))
        columns.run_old((number, PLAIN) for number, _ in runs)
        runs = [run for run in runs if not columns.old[run[0], PLAIN].error]
        columns.run_new(runs)
        first = {run: self._differences(judge, *run) for run in runs}
        doubted = [run for run in runs if first[run]]
        by_numbers = [run for run in doubted if first[run][0].kind == "values"]
        columns.run_old(
            [
                *((number, one) for number, _ in doubted for one in (_AGAIN, _RESEEDED)),
                *((number, _EXACT) for number, _ in by_numbers),
            ]
        )
        columns.run_new((number, variant._replace(round=1)) for number, variant in doubted)
        confirmed = ((run, next(self._confirm(judge, *run, first[run]), None)) for run in doubted)
        return {run: change for run, change in confirmed if change}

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
                yield Change(number, variant, one, is_random)

    def _shims(self, sample: Sample) -> Iterator[str]:
        """The known changes that the sample may have met, and the parameters that have moved."""
        from .._migration import api_server  # which silences warnings as it is imported

        called = {sample["name"], *(use.name for use in sample["uses"])}
        lasts = {name.rpartition(".")[2] for name in called}
        old, new = (release(version or "0.1") for version in self._versions[:2])
        for known in catalogue.changes():
            is_between = known.since.paddle and old < release(known.since.paddle) <= new
            if is_between and known.undo:
                if lasts & {name.rpartition(".")[2] for name in known.undo.names}:
                    yield known.id
        for use in sample["uses"]:
            moved = moved_parameter(use.name, use.given, api_server.describe(use.name))
            if moved:
                yield json.dumps(moved)

    def _add_cause(self, judge: Contrast, change: Change, tried: list[Variant]) -> None:
        sample = self._columns.samples[change.number]
        for variant in tried:
            if variant.shim and not self._differences(judge, change.number, variant):
                change.cause = cause = shims.cause_of(variant.shim)
                if isinstance(cause, MovedParameter) and cause.is_class:
                    change.place = next(
                        use.place for use in sample["uses"] if use.name == cause.name
                    )
                return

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
                columns.old[number, variant._replace(widened=())],
                columns.new[number, variant],
            )
            change.example = example.write(sample, variant, results, shown, change.is_random)

    def explain(self, changes: list[tuple[Contrast, Change]]) -> None:
        columns = self._columns
        undone: dict[int, list[Variant]] = defaultdict(list)
        stand_ins: dict[int, list[Variant]] = defaultdict(list)
        for _, change in changes:
            sample = columns.samples[change.number]
            undone[id(change)] = [change.variant._replace(shim=one) for one in self._shims(sample)]
            if not example.is_small(sample):
                stand_ins[id(change)] = [
                    one._replace(widened=change.variant.widened) for one in _STAND_INS
                ]
        wanted = [(one.number, variant) for _, one in changes for variant in stand_ins[id(one)]]
        columns.run_old((number, variant._replace(widened=())) for number, variant in wanted)
        wanted += [(one.number, variant) for _, one in changes for variant in undone[id(one)]]
        columns.run_new(wanted)
        for judge, change in changes:
            self._add_cause(judge, change, undone[id(change)])
            self._add_example(judge, change, stand_ins[id(change)])
