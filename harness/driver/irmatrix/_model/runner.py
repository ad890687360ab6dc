"""What a model's case asks of the runner, which has the one comparator."""

from __future__ import annotations

from .._base.protocol import Answer
from .._channel import active_channel
from .._same import Described


def _ask(files: dict[str, list[bytes]], event: str, **fields: object) -> Answer:
    channel = active_channel("a model's case")
    assert channel
    return channel.ask_with_files(files, event, **fields)


def answer_command(**fields: object) -> None:
    """Tells `irmatrix model` what the case has found out. It outlasts a crash."""
    _ask({}, "answer", fields=fields)


def compare(event: str, reference: Described, other: Described) -> Answer:
    files = {".reference": reference[1], ".value": other[1]}
    return _ask(files, event, reference=reference[0], other=other[0])
