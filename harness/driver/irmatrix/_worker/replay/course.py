"""What one case's recording says: its samples, and how the case went from call to call."""

from __future__ import annotations

from collections import defaultdict
from typing import Any, cast

from . import recording
from .recording import Place, Sample, Use, Watched

Call = tuple[Place, str]  # with the name of what is called


def _place(fields: list[Any]) -> Place:
    return cast(Place, tuple(fields))


def _line(call: Call) -> tuple[str, int, str]:
    """Two Pythons need not agree on columns."""
    return call[0][0], call[0][1], call[1]


class Course:
    def __init__(self, path: str | None) -> None:
        self.samples: list[Sample] = []
        self.has_graphs = False
        self.direct: dict[Call, None] = {}  # the project's own calls, in order
        self.kinds: dict[tuple[Call, str], None] = {}  # every eager call, with each signature
        self.written: set[Call] = set()
        self._signatures: dict[object, set[str]] = defaultdict(set)
        self._raising: set[Call] = set()
        self._thinned: set[object] = set()
        self._after_error: dict[object, object] = {}  # the next new call, or None
        self._latest_error: object = None
        for record in recording.read(path):
            if record["event"] == "graph":
                self.has_graphs = True
            else:
                self._add(record, (_place(record["place"]), record["name"]))

    def _add(self, record: dict[str, Any], call: Call) -> None:
        event = record["event"]
        if event == "sample":
            uses = [Use(*fields[:-1], _place(fields[-1])) for fields in record["uses"]]  # type: ignore[call-arg]
            watched = [Watched(*fields) for fields in record["watched"]]
            sample = {**record, "place": call[0], "uses": uses, "watched": watched}
            self.samples.append(cast(Sample, sample))
        elif event == "reached":
            if self._latest_error and _line(call) not in self._signatures:
                self._after_error[self._latest_error], self._latest_error = _line(call), None
            self._signatures[_line(call)].add(record["signature"])
            if record["signature"]:
                self.kinds[call, record["signature"]] = None
            if not record["is_indirect"]:
                self.direct[call] = None
        elif event == "raised":
            self._signatures[_line(call)].update(())
            self._raising.add(call)
            self._after_error[_line(call)], self._latest_error = None, _line(call)
        elif event == "thinned":
            self._thinned.add(_line(call))
        else:
            self.written.add(call)

    def left_out(self, replayed: set[tuple[Call, str]]) -> list[Call]:
        """The eager calls of which some kind is not among those, although it did not raise."""
        missing = (kind[0] for kind in self.kinds if kind not in replayed)
        return list(dict.fromkeys(call for call in missing if call not in self._raising))

    def has_reached(self, call: Call) -> bool:
        return _line(call) in self._signatures

    def has_made(self, call: Call, signature: str) -> bool:
        return signature in self._signatures.get(_line(call), ())

    def may_have_made(self, call: Call, signature: str) -> bool:
        return _line(call) in self._thinned or self.has_made(call, signature)

    def has_raised(self, call: Call) -> bool:
        return _line(call) in self._after_error

    def falls_back(self, call: Call, reference: Course) -> bool:
        """After the call's error it went on with a call that the reference never makes."""
        following = self._after_error.get(_line(call))
        return following is not None and following not in reference._signatures
