"""Reads a notebook's code cells."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

# Before Python 3.11, IPython brings `decorator`, and would hide that Paddle 3 no longer does. It
# then lies in this folder of irmatrix's environments, where only notebooks look.
IPYTHON_APART = "ipython"


class NotebookError(Exception):
    """The notebook cannot be run."""


class DamagedNotebook(NotebookError):
    """Whether it has Python in it cannot be told."""


class Cell(NamedTuple):
    number: int  # among all cells, from 1
    line: int  # of the .ipynb file, so that frames and annotations point into it
    source: str
    tags: list[str]


def _code_cells(text: str) -> Iterator[Cell]:
    document = json.loads(text)
    language = document.get("metadata", {}).get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise NotebookError(
            f"this notebook is in {language}, not in Python; leave it out of the rule"
        )
    lines = enumerate(text.split("\n"), 1)
    starts = [number + 1 for number, line in lines if line.lstrip().startswith('"source":')]
    if len(starts) != len(document["cells"]):  # not laid out as Jupyter saves it
        starts = [1] * len(document["cells"])
    free = 1
    for number, (cell, start) in enumerate(zip(document["cells"], starts), 1):
        source = "".join(cell["source"])
        tags = cell.get("metadata", {}).get("tags", [])
        if cell["cell_type"] == "code" and source.strip() and "skip-execution" not in tags:
            yield Cell(number, max(start, free), source, tags)
            free = max(start, free) + source.count("\n") + 1


def read_cells(path: str) -> list[Cell]:
    try:
        cells = list(_code_cells(Path(path).read_text("utf-8-sig")))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        detail = f"{type(error).__name__}: {error}"
        message = f"this is no notebook of format 4 ({detail}); save it again"
        raise DamagedNotebook(message) from None
    if not cells:
        raise NotebookError("this notebook has no code; leave it out of the rule")
    return cells
