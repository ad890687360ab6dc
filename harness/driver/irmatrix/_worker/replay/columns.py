"""Runs samples in two columns, each only once, and says how their results differ."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from itertools import count

from ..._channel import Channel
from ..._run_in import call_in_column
from .execute import Result, Variant, execute_all, read_results
from .recording import Sample

Run = tuple[int, Variant]  # a sample's number


class Columns:
    def __init__(self, channel: Channel, paddle: str, mode: str) -> None:
        """`paddle` and `mode` name the reference's column. The other column is this process's."""
        self.samples: list[Sample] = []
        self.old: dict[Run, Result] = {}
        self.new: dict[Run, Result] = {}
        self._column = {"paddle": paddle, "mode": mode}
        self._numbers: dict[bytes, int] = {}
        self._paths = (f"{channel.files}/results-{number}" for number in count())

    def add(self, sample: Sample) -> int:
        """Samples with the same script and numbers are one."""
        digest = hashlib.sha1(usedforsecurity=False)
        about = [sample["lines"], sample["watched"], [one[2:] for one in sample["arrays"]]]
        digest.update(json.dumps(about).encode())
        for array in sample["arrays"]:
            digest.update(array.load())
        number = self._numbers.setdefault(digest.digest(), len(self.samples))
        if number == len(self.samples):
            self.samples.append(sample)
        return number

    def _run(self, results: dict[Run, Result], runs: Iterable[Run]) -> None:
        wanted = [run for run in dict.fromkeys(runs) if run not in results]
        if not wanted:
            return
        arguments = (
            [(self.samples[number], variant) for number, variant in wanted],
            next(self._paths),
        )
        if results is self.old:
            call_in_column(execute_all, arguments, {}, **self._column)
        else:
            execute_all(*arguments)
        found = read_results(arguments[1])
        lost = Result({}, [], error="its result could not be kept")
        results.update((run, found.get(number, lost)) for number, run in enumerate(wanted))

    def run_old(self, runs: Iterable[Run]) -> None:
        self._run(self.old, runs)

    def run_new(self, runs: Iterable[Run]) -> None:
        self._run(self.new, runs)
