"""The tool `edits`. driver/PROTOCOL.md has its questions and answers."""

from __future__ import annotations

import difflib
import functools
import hashlib
import io
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..._base.notebooks import NotebookError
from ..._base.places import is_own
from .. import catalogue
from ..finding import Finding, Versions
from ..scan import is_silenced
from ..source import Span
from . import splices
from .document import Document
from .proposals import Item, candidates_for, diff_of, is_sound
from .splices import Splice

_document = functools.cache(Document)


def _lines(edit: list[Splice]) -> list[int]:
    return sorted({one.start[0] for one in edit})


def _propose(item: Item, root: str, versions: Versions) -> dict[str, object]:
    span = Span(*item["span"])
    real = os.path.realpath(span.file)
    if not is_own(real, os.path.realpath(root)):
        return {"reason": "its file lies outside the project"}
    if is_silenced(Finding(None, span, "source")):
        return {"reason": "a comment accepts it as it is"}
    try:
        document = _document(real)
    except (OSError, SyntaxError, ValueError, RecursionError, NotebookError) as error:
        return {"reason": f"its file cannot be edited: {error}"}
    candidates = [
        {**one._asdict(), "diff": diff_of(document, one.splices), "lines": _lines(one.splices)}
        for one in candidates_for(document, item, versions)
    ]
    is_choice = any(one.id == item["id"] and one.is_mend for one in catalogue.changes())
    return {"file": real, "candidates": candidates, "is_choice": is_choice}


def _patch(name: str, old: bytes, new: bytes) -> Iterator[bytes]:
    """A tab ends the name, which may have spaces."""
    path = os.fsencode(name) + b"\t" * (" " in name)
    before, after = (io.BytesIO(content).readlines() for content in (old, new))
    for line in difflib.diff_bytes(difflib.unified_diff, before, after, b"a/" + path, b"b/" + path):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def _render(chosen: list[dict[str, Any]], root: str, folder: Path) -> dict[str, object]:
    by_file: dict[str, list[Splice]] = {}
    clashes = []
    for number, edit in enumerate(chosen):
        together = [*by_file.get(edit["file"], []), *map(splices.from_json, edit["splices"])]
        if is_sound(_document(edit["file"]), together):
            by_file[edit["file"]] = together
        else:
            clashes.append(number)
    files, patch = [], b""
    for number, (path, wanted) in enumerate(sorted(by_file.items())):
        document = _document(path)
        padding, padded = splices.aligned(wanted)
        texts = {"final": wanted, "old": padding, "new": padded}
        for name, own in texts.items():
            (folder / f"{number}.{name}").write_bytes(document.edited(own))
            shutil.copymode(path, folder / f"{number}.{name}")
        name = os.path.relpath(path, os.path.realpath(root))
        patch += b"".join(_patch(name, document.content, document.edited(wanted)))
        files.append(
            {
                "file": path,
                "digest": hashlib.sha256(document.content).hexdigest(),
                "padding": [(one.start[0], one.added_lines) for one in padding],
                "splices": [
                    (*one.start, one.end[1], len(one.text))
                    for one in splices.in_order(wanted)
                    if one.start[0] == one.end[0] and not one.added_lines
                ],
                **{name: str(folder / f"{number}.{name}") for name in texts},
            }
        )
    (folder / "patch").write_bytes(patch)
    return {"clashes": clashes, "files": files}


def answer(job: dict[str, Any]) -> object:
    if job["task"] == "render":
        return _render(job["edits"], job["root"], Path(job["folder"]))
    return [_propose(item, job["root"], Versions(*job["versions"])) for item in job["items"]]
