"""Finds the cause of a changed call, and the edits that give its old result on both Paddles."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import paddle

from ..._migration import catalogue
from ..._migration.causes import ChangedDefault, MovedParameter
from ..._migration.change import Change, Inputs
from ..._migration.changes import moved_parameter
from ..._migration.edits.proposals import Fitted, fit
from ..._migration.edits.rewrite import Rewrite
from ..._migration.edits.splices import apply
from ..._migration.edits.worked_out import keywords_for
from ..._migration.finding import Cause, Versions
from ..._migration.source import span_at
from .cases import Case, Item, Made, call_of, callee_of
from .changes import PLAIN
from .columns import Columns
from .contrast import Contrast
from .edited import rewritten, syntax_of
from .execute import Result, Variant
from .recording import Place, Sample, Use

_MAX_PEERS = 40
_MAX_SHOWN_CHARACTERS = 200


class Attempt(NamedTuple):
    """A rewrite at a place, or else a known change that is undone."""

    cause: Cause | None
    place: Place
    rewrite: Rewrite | None = None
    shim: str | None = None


class Remedy(NamedTuple):
    cause: Cause | None
    place: Place  # of the line that built what is called, if that is at fault
    rewrites: list[Rewrite]
    text: str | None  # the project's expression with the first of them


def _default_of(name: str, parameter: str) -> str | None:
    with suppress(AttributeError, KeyError, TypeError, ValueError):
        callee = functools.reduce(getattr, name.split(".")[1:], paddle)
        default = inspect.signature(callee).parameters[parameter].default
        return None if default is inspect.Parameter.empty else repr(default)
    return None


def _of_signature(use: Use) -> Iterator[tuple[Cause, Rewrite]]:
    from ..._migration import api_server  # which silences warnings as it is imported

    moved = moved_parameter(use.name, use.given, api_server.describe(use.name))
    if moved:
        yield moved, keywords_for(moved)
    for parameter, old in use.defaults.items():
        new = _default_of(use.name, parameter)
        if new not in (None, old):
            rewrite = Rewrite({parameter: old.replace("'", '"')}, parameters=use.given)
            yield ChangedDefault(use.name, parameter, old, str(new)), rewrite


def _casts(use: Use) -> Iterator[Rewrite]:
    """Paddle 2 cast the later operands to the dtype of the first."""
    names = [key.removesuffix(".dtype") for key in use.dtypes]
    for name in names[1:]:
        if use.dtypes[f"{name}.dtype"] != use.dtypes[f"{names[0]}.dtype"]:
            yield Rewrite({name: f"{{it}}.astype({{{names[0]}.dtype}})"}, parameters=use.given)
    yield from (Rewrite({name: "{it}.astype({dtype})"}, parameters=use.given) for name in names[:2])


def _fit(place: Place, rewrite: Rewrite | None) -> Fitted | None:
    syntax = syntax_of(place[0])
    return fit(syntax, span_at(place[0], place[1:]), rewrite) if syntax and rewrite else None


def _text_with(place: Place, rewrite: Rewrite) -> str | None:
    syntax, span = syntax_of(place[0]), span_at(place[0], place[1:])
    fitted = _fit(place, rewrite)
    if not syntax or not fitted:
        return None
    own = [one for one in fitted.splices if not one.added_lines]
    nodes = syntax.at(span)[:1] if span.column else []
    start = (
        min([*map(syntax.start, nodes), *(one.start for one in own)]) if nodes else (span.line, 0)
    )
    lines = [line + "\n" for line in syntax.lines]
    end = (
        max([*map(syntax.end, nodes), *(one.end for one in own)])
        if nodes
        else (span.end_line + 1, 0)
    )
    before, after = (
        len(syntax.between((1, 0), start)),
        "".join(lines)[len(syntax.between((1, 0), end)) :],
    )
    return " ".join(apply([*lines, ""], own)[before:].removesuffix(after).split())


def _as_written(attempts: list[Attempt]) -> list[Attempt]:
    """Those that the project's source can take."""
    fits = ((one, _fit(one.place, one.rewrite)) for one in attempts)
    return [one._replace(rewrite=fitted.rewrite) for one, fitted in fits if fitted]


class Remedies:
    def __init__(self, columns: Columns, versions: Versions, cases: list[Case]) -> None:
        self._columns, self._versions = columns, versions
        self._peers: dict[Place, list[tuple[Case, Made]]] = {}
        for case in cases:
            for made in case.made:
                places = {made.sample["place"], *(use.place for use in made.sample["uses"])}
                for place in places:
                    self._peers.setdefault(place, []).append((case, made))

    @functools.cached_property
    def _known(self) -> list[Change]:
        old, new = self._versions.old or "0.1", self._versions.new
        return [one for one in catalogue.changes() if one.is_in(new) and not one.is_in(old)]

    def _rewrites(self, item: Item) -> Iterator[tuple[Cause | None, Place, Rewrite]]:
        sample = item.sample
        for use in sample["uses"]:
            callee = use.name.rpartition(".")[2]
            found: list[tuple[Cause | None, Rewrite]] = [*_of_signature(use)]
            for known in self._known:
                if known.call and use.name in known.call.names:
                    found += [
                        (known, one) for one in known.call.all_rewrites() if one.callee == callee
                    ]
            if (
                use.name == sample["name"]
                and not use.is_class
                and item.kind in ("error", "form", "wider")
            ):
                found += [(None, rewrite) for rewrite in _casts(use)]
            for cause, rewrite in found:
                yield cause, use.place, rewrite._replace(callee=callee, dtypes=use.dtypes)
        if item.kind in ("form", "wider", "sharing"):
            method = "clone()" if item.kind == "sharing" else "astype({dtype})"
            yield None, sample["place"], Rewrite({"it": f"{{it}}.{method}"})

    def _attempts(self, item: Item) -> list[Attempt]:
        result = self._columns.old[item.made.number, PLAIN].aspects.get("result y")
        dtypes = {"dtype": result.dtype} if result and result.dtype else {}
        return [
            Attempt(cause, place, rewrite._replace(dtypes={**rewrite.dtypes, **dtypes}))
            for cause, place, rewrite in self._rewrites(item)
        ]

    def _undoings(self, item: Item) -> list[Attempt]:
        names = (item.sample["name"], *(use.name for use in item.sample["uses"]))
        called = {name.rpartition(".")[2] for name in names}
        return [
            Attempt(known, item.sample["place"], shim=known.id)
            for known in self._known
            if known.undo and called & {name.rpartition(".")[2] for name in known.undo.names}
        ]

    def _ends_error(self, item: Item) -> Attempt | None:
        """For a call that has a second change, so that no one rewrite gives its old result."""
        for attempt in self._attempts(item) if item.kind == "error" else ():
            is_moved = isinstance(attempt.cause, MovedParameter)
            variant = is_moved and self._variant(item.sample, attempt)
            if variant and not self._columns.new[item.made.number, variant].error:
                return attempt
        return None

    def _recognised(self, item: Item) -> Change | None:
        sample, api = item.sample, callee_of(item.sample)
        for known in self._known:
            if known.differs and known.describes(api, item.change.difference.text):
                arrays = [one.load() for one in sample["arrays"]]
                if known.differs.when(Inputs(arrays, "\n".join(sample["lines"]))):
                    return known
        return None

    def _variant(self, sample: Sample, attempt: Attempt) -> Variant | None:
        if not attempt.rewrite:
            return Variant(shim=attempt.shim)
        edited = rewritten(sample, attempt.place, attempt.rewrite)
        return Variant(lines=tuple(edited["lines"])) if edited else None

    def _agrees(self, case: Case, made: Made, result: Result) -> bool:
        judge: Contrast = case.judge
        is_written = call_of(made.sample) in case.reference.written
        differences = judge.differences(self._columns.old[made.number, PLAIN], result)
        return not any(one.kind != "sharing" or is_written for one in differences)

    def _trials(self, item: Item, attempt: Attempt) -> list[tuple[Case, Made, Variant | None]]:
        """The other calls at its place, as far as they are of what it edits."""
        names = {use.name for use in item.sample["uses"] if use.place == attempt.place}
        peers = {
            made.number: (case, made, self._variant(made.sample, attempt))
            for case, made in self._peers[attempt.place]
            if not self._columns.old[made.number, PLAIN].error
            and (names & {use.name for use in made.sample["uses"]} or not names)
        }
        return list(peers.values())[:_MAX_PEERS]

    def _holds(self, item: Item, attempt: Attempt) -> bool:
        sides = (self._columns.old, self._columns.new)
        return all(
            variant and self._agrees(case, made, side[made.number, variant])
            for case, made, variant in self._trials(item, attempt)
            for side in sides
        )

    def _helpful(
        self, wanted: list[tuple[Case, Item]], attempts: list[list[Attempt]]
    ) -> list[list[Attempt]]:
        """Of each item's attempts, those that give its old result in this column."""
        trials = [
            (index, case, item.made, attempt, variant)
            for index, (case, item) in enumerate(wanted)
            for attempt in attempts[index]
            if (variant := self._variant(item.sample, attempt))
        ]
        self._columns.run_new((made.number, variant) for _, _, made, _, variant in trials)
        found: list[list[Attempt]] = [[] for _ in wanted]
        for index, case, made, attempt, variant in trials:
            if self._agrees(case, made, self._columns.new[made.number, variant]):
                found[index].append(attempt)
        return found

    def find(self, wanted: list[tuple[Case, Item]]) -> list[Remedy]:
        columns = self._columns
        helpful = self._helpful(wanted, [self._attempts(item) for _, item in wanted])
        # Each undoing takes a process of its own.
        undoings = [
            [] if any(one.cause for one in attempts) else self._undoings(item)
            for (_, item), attempts in zip(wanted, helpful)
        ]
        helpful = [a + b for a, b in zip(helpful, self._helpful(wanted, undoings))]
        writable = [
            [] if item.is_benign else _as_written(attempts)
            for (_, item), attempts in zip(wanted, helpful)
        ]
        runs = [
            (made.number, variant)
            for (_, item), attempts in zip(wanted, writable)
            for attempt in attempts
            for _, made, variant in self._trials(item, attempt)
            if variant
        ]
        columns.run_old(runs)
        columns.run_new(runs)
        return [self._remedy(item, *lists) for (_, item), *lists in zip(wanted, helpful, writable)]

    def _remedy(self, item: Item, helpful: list[Attempt], writable: list[Attempt]) -> Remedy:
        explaining = next((one for one in helpful if one.cause), None) or self._ends_error(item)
        place = explaining.place if explaining else item.sample["place"]
        rewrites = [
            one.rewrite
            for one in writable
            if one.rewrite and one.place == place and self._holds(item, one)
        ]
        text = _text_with(place, rewrites[0]) if rewrites else None
        is_short = bool(text) and len(text or "") <= _MAX_SHOWN_CHARACTERS
        cause = explaining.cause if explaining else self._recognised(item)
        return Remedy(cause, place, rewrites, text if is_short else None)
