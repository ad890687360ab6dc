"""The changes that cannot be worked out by asking two Paddles, checked as they are loaded."""

from __future__ import annotations

import functools
import importlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..change import Change
from ..finding import Versions


class CatalogueError(Exception):
    """Names the entry that is at fault."""


@contextmanager
def _blaming(entry: str) -> Iterator[None]:
    try:
        yield
    except Exception as fault:
        raise CatalogueError(
            f"the catalogue's entry {entry}, in {__path__[0]}, is broken: "
            f"{type(fault).__name__}: {fault}. Mend it, or install irmatrix again"
        ) from fault


def _check(change: Change) -> None:
    for names in (
        change.removed,
        change.events,
        change.apis,
        *(part.names for part in (change.use, change.undo, change.call) if part),
    ):
        if not isinstance(names, list):
            raise TypeError(f"{names!r} must be a list")
    shows_itself = any(
        (change.error, change.use, change.text, change.undo, change.call, change.differs)
    )
    if not shows_itself and not change.removed:
        raise ValueError("it needs one of removed, error, use, text, call, undo and differs")
    if shows_itself and not change.words(Versions(None, "", "")).summary:
        raise ValueError("it needs a summary")
    for version in filter(None, (change.since.paddle, change.since.numpy, change.since.until)):
        if not re.fullmatch(r"[1-9]\d*(\.\d+)+", version):
            raise ValueError(f"{version} is not a release, such as 3.0")
    if change.error:
        for pattern in (change.error.message, change.error.statement, change.error.inside):
            re.compile(pattern)
    if change.differs:
        re.compile(change.differs.found)
    if change.text:
        re.compile(change.text.pattern)


def load(id: str) -> Change:
    """The entry that has a folder of this name."""
    with _blaming(id):
        module = importlib.import_module(f"{__name__}.{id.replace('-', '_')}")
        change: Change = module.CHANGE
        return change._replace(id=id)


@functools.cache
def changes() -> list[Change]:
    """An entry that asks more of an error is tried before one that asks less."""
    with _blaming("renames.py"):
        from .renames import RENAMES
    with _blaming("measured.py"):
        from .measured import MEASURED
    folders = sorted({file.parent.name for file in Path(__path__[0]).glob("*/*.py")})
    found = [*(load(folder.replace("_", "-")) for folder in folders), *RENAMES, *MEASURED]
    ids = [change.id for change in found]
    for change in found:
        with _blaming(change.id):
            _check(change)
            if ids.count(change.id) > 1:
                raise ValueError("another entry has the same id")
    return sorted(found, key=lambda change: not (change.error and change.error.inside))
