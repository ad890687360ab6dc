"""What the scan, the error matcher and experiments all yield. It is put into words last."""

from __future__ import annotations

import json
from typing import Literal, NamedTuple, Protocol

from .source import Span, line_of

_USE_LEGACY = (
    "Until it is ported, use legacy IR, under which the case passes: set FLAGS_enable_pir_api=0 "
    "before Python starts."
)

_WITH_EDITS = ("MovedName", "MovedParameter", "RemovedFlag", "PirAttribute")


class Versions(NamedTuple):
    old: str | None  # of Paddle, if the run has an older one
    new: str
    numpy: str = ""

    @property
    def paddle(self) -> str:
        return f"Paddle {self.new}"

    @property
    def under_pir(self) -> str:
        return f"Under PIR, the default of {self.paddle}"


class Words(NamedTuple):
    id: str
    summary: str
    cure: str | None = None


class Cause(Protocol):
    """Why something fails: an entry of the catalogue, or one of the facts in causes.py."""

    def words(self, versions: Versions) -> Words: ...


class Finding(NamedTuple):
    cause: Cause | None  # None for a failure that is not understood
    span: Span | None  # None for a failure that has no frame in the project
    evidence: Literal["source", "error", "experiment", "replay"]
    passes_under_legacy: bool = False
    package: str | None = None  # the installed one whose code is at fault
    advice: str | None = None  # Paddle's own

    def to_json(self, versions: Versions) -> dict[str, str | int | None]:
        """As the record has it."""
        fields: dict[str, str | int | None] = {"evidence": self.evidence, "advice": self.advice}
        if self.span:
            source = line_of(self.span.file, self.span.line).strip()
            fields.update(self.span._asdict(), source=source)
        if self.cause:
            id, summary, cure = self.cause.words(versions)
            if self.package:
                summary += f" The code at fault is in the installed package {self.package}, "
                summary += "not in the project."
            fields.update(id=id, summary=summary, cure=cure)
            if type(self.cause).__name__ in _WITH_EDITS:
                fields["fact"] = json.dumps([type(self.cause).__name__, *self.cause])  # type: ignore[misc]
        if self.passes_under_legacy and not fields.get("cure"):
            fields["cure"] = _USE_LEGACY
        return fields
