"""The types in which the catalogue is written. catalogue/README.md says how to add an entry."""

from __future__ import annotations

import importlib
import re
from collections.abc import Iterable
from typing import Any, Callable, Literal, NamedTuple

from .._base.versions import release
from .edits.common import item_first as item_first
from .edits.common import renaming
from .edits.common import sets_a_constant as sets_a_constant
from .edits.common import without_onednn as without_onednn
from .edits.rewrite import Rewrite as Rewrite
from .edits.splices import Edit as Edit
from .edits.splices import joined as joined
from .edits.spot import Spot as Spot
from .edits.templates import Verbatim as Verbatim
from .finding import Versions, Words

Role = Literal["call", "compare", "isinstance", "assign"]


class Since(NamedTuple):
    """The first releases that have the change, and the IR if it shows under only one."""

    paddle: str | None = None
    ir: Literal["pir", "legacy"] | None = None
    numpy: str | None = None
    until: str | None = None  # the first release of Paddle that no longer has it


PIR = Since("3.0", ir="pir")


class Error(NamedTuple):
    """Regular expressions that a failure must fit."""

    message: str  # the exception, as `Type: text`
    statement: str = ""  # the project's statement that raised it
    inside: str = ""  # Paddle's frames, each as `path:function`
    is_broad: bool = False  # tried only after the causes that can be worked out


class Code(NamedTuple):
    """What the scan has met."""

    text: str
    file: str  # all of its source
    function: str  # the source of the function that it is in, if any
    line: str
    argument: Callable[[str], object]  # a literal's value; None if not passed, ... if computed


class Use(NamedTuple):
    """In the source, a use of a name that fits one of these globs."""

    names: list[str]
    role: Role = "call"
    where: Callable[[Code], bool] = lambda code: True


class Text(NamedTuple):
    """In the source, a string literal that fits this regular expression."""

    pattern: str
    where: Callable[[Code], bool] = lambda code: True


class Undo(NamedTuple):
    """The old behaviour of these functions or properties, for experiments."""

    names: list[str]
    old: Callable[..., object]  # gets the new function, and then the call's arguments
    when: Callable[..., object] = lambda *given, **named: True  # one that raises says no


class Call(NamedTuple):
    """A call of one of these that differs in a replay, and agrees once it is rewritten so."""

    names: list[str]
    parameters: list[str]  # as the old Paddle has them, in order
    rewrites: list[Rewrite]

    def all_rewrites(self) -> list[Rewrite]:
        callees = dict.fromkeys(name.rpartition(".")[2] for name in self.names)
        return [
            rewrite._replace(callee=callee, parameters=self.parameters)
            for rewrite in self.rewrites
            for callee in callees
            if rewrite.callee in ("", callee)
        ]


class Inputs(NamedTuple):
    """Of a replayed call."""

    arrays: list[Any]  # NumPy's
    script: str

    def has(self, *numbers: float) -> bool:
        return any((one == number).any() for one in self.arrays for number in numbers)

    def has_nan(self) -> bool:
        return any((one != one).any() for one in self.arrays)

    def has_dtype(self, start: str) -> bool:
        return any(one.dtype.name.startswith(start) for one in self.arrays)

    def is_empty(self) -> bool:
        return any(not one.size for one in self.arrays)

    def is_0d(self) -> bool:
        return any(not one.ndim for one in self.arrays)

    def is_strided(self) -> bool:
        return ".as_strided(" in self.script


class Differs(NamedTuple):
    """A replayed call of one of the entry's APIs, whose difference fits this regular expression."""

    found: str
    when: Callable[[Inputs], object] = lambda inputs: True


class Change(NamedTuple):
    since: Since
    cure: str  # empty if none is known
    summary: str = ""  # that of a removed name is worked out
    cure_needs_new_paddle: bool = False  # the cured code no longer works on the old one
    removed: list[str] = []  # globs
    error: Error | None = None
    use: Use | None = None
    text: Text | None = None
    events: list[str] = []  # in the source, what flow/evaluator.py notes under these names
    undo: Undo | None = None
    call: Call | None = None
    differs: Differs | None = None  # tried only if no rewrite and no undoing explains the call
    apis: list[str] = []  # those in which the API matrix finds it, beside the call's and the undo's
    edit: Callable[[Spot], Iterable[Edit]] | None = None  # for what is not one call
    is_edit_safe: bool = False  # by construction, so that it is made where no case reaches it
    is_mend: bool = False  # the old behaviour was a fault, so the user chooses whether to keep it
    is_made_earlier: bool = False  # its error comes at a later line than the one that scan finds
    id: str = ""  # its folder's name, with hyphens

    def is_in(self, version: str) -> bool:
        """Whether this release of Paddle has it. A change of NumPy's comes with any."""
        first, until, own = self.since.paddle, self.since.until, release(version)
        return (not first or release(first) <= own) and (not until or own < release(until))

    def all_apis(self) -> list[str]:
        parts = (part.names for part in (self.call, self.undo) if part)
        return sorted({*self.apis, *(name for names in parts for name in names)})

    def describes(self, api: str, difference: str) -> bool:
        """Whether `differs` fits by the API and the text, which leaves its test of the inputs."""
        differs = self.differs
        return bool(differs and re.search(differs.found, difference) and api in self.all_apis())

    def words(self, versions: Versions) -> Words:
        summary = self.summary.format(
            paddle=versions.paddle, under_pir=versions.under_pir, numpy=f"NumPy {versions.numpy}"
        )
        return Words(self.id, summary, self.cure or None)


def rename(id: str, since: Since, old: str, *new: str) -> Change:
    """The functions that fit the glob `old` only have other names now."""
    cure = f"Call {' or '.join(new)}."
    return Change(since, cure, removed=[old], edit=renaming(old, new), is_edit_safe=True, id=id)


def apis(names: str) -> list[str]:
    """`F.` stands for paddle.nn.functional, and a name without `paddle.` gets it."""
    return [f"paddle.{name}".replace(".F.", ".nn.functional.") for name in names.split()]


def with_methods(*functions: str) -> list[str]:
    return [f"{owner}.{name}" for name in functions for owner in ("paddle", "paddle.Tensor")]


def paddle() -> Any:
    """For an Undo. Entries are also loaded where there is no Paddle, so none may import it."""
    return importlib.import_module("paddle")


def may_hold_nan(x: Any) -> bool:
    return bool(x.is_floating_point() and (not paddle().in_dynamic_mode() or x.isnan().any()))
