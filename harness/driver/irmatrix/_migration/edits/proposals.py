"""Offers the edits that may mend an item of the work list, the likeliest first."""

from __future__ import annotations

import ast
import difflib
import json
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple, TypedDict

from .. import catalogue, causes
from ..finding import Versions
from ..source import Span
from . import worked_out
from .document import Document
from .rewrite import Rewrite, splices_for, with_literal_dtypes
from .splices import Edit, Splice, in_order, overlap
from .spot import Spot
from .syntax import Syntax

_MAX_CANDIDATES = 4


class Item(TypedDict):
    """As the runner describes it."""

    span: tuple[str, int, int | None, int, int | None]
    id: str | None
    fact: str | None  # as in a finding
    rewrites: list[str] | None  # that the replay has seen to work; None if it was not replayed
    error: str


class Candidate(NamedTuple):
    splices: list[Splice]
    is_safe: bool  # by construction, so that it may be made where no case reaches it
    rewrite: str | None = None


class Fitted(NamedTuple):
    splices: list[Splice]
    rewrite: Rewrite  # that makes the very same edit in a replay


def fit(syntax: Syntax, span: Span, rewrite: Rewrite) -> Fitted | None:
    """Without columns, a rewrite is offered only if it fits one place on the line."""
    nodes = syntax.at(span)
    calls = (ast.Call, ast.BinOp, ast.Compare, ast.AugAssign, ast.Subscript)
    nodes = [node for node in nodes if isinstance(node, calls)]
    found = [
        Fitted(edit, with_literal_dtypes(syntax, node, rewrite))
        for node in (nodes[:1] if span.column else nodes)
        if (edit := splices_for(syntax, node, rewrite))
    ]
    return found[0] if len(found) == 1 else None


def _edits(spot: Spot, item: Item) -> Iterator[tuple[Edit, bool, str | None]]:
    for text in item["rewrites"] or ():
        if fitted := fit(spot.syntax, spot.span, Rewrite.from_json(text)):
            yield fitted.splices, False, fitted.rewrite.to_json()
    if item["rewrites"] is not None:
        return
    if item["fact"]:
        kind, *fields = json.loads(item["fact"])
        cause = getattr(causes, kind)(*fields)
        yield from ((*found, None) for found in worked_out.edits_for(spot, cause))
    for change in catalogue.changes():
        if change.id != item["id"]:
            continue
        for rewrite in change.call.all_rewrites() if change.call else ():
            if fitted := fit(spot.syntax, spot.span, rewrite):
                yield fitted.splices, False, None
        if change.edit:
            yield from ((one, change.is_edit_safe, None) for one in change.edit(spot))


def is_sound(document: Document, splices: list[Splice]) -> bool:
    with suppress(SyntaxError, ValueError):
        ast.parse(document.code_with(splices))
        document.edited(splices)
        return not any(overlap(one, other) for one in splices for other in splices)
    return False


def candidates_for(document: Document, item: Item, versions: Versions) -> list[Candidate]:
    spot = Spot(document.syntax, Span(*item["span"]), item["error"], versions)
    found: dict[tuple[Splice, ...], Candidate] = {}
    for edit, is_safe, rewrite in _edits(spot, item):
        if edit and is_sound(document, edit):
            found.setdefault(tuple(in_order(edit)), Candidate(edit, is_safe, rewrite))
        if len(found) == _MAX_CANDIDATES:
            break
    return list(found.values())


def diff_of(document: Document, splices: list[Splice]) -> str:
    """Only the lines of code that go and come."""
    lines = difflib.unified_diff(
        document.syntax.lines, document.code_with(splices).split("\n"), n=0, lineterm=""
    )
    return "\n".join(line for line in list(lines)[2:] if not line.startswith("@@"))
