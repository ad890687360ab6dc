"""Has pytest-cov join what the processes of a run have measured, and write its reports."""

from __future__ import annotations

import io
import json
import os
import shutil
import sys
from argparse import Namespace
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, TypedDict


class Question(TypedDict):
    folder: str
    root: str
    has_failure: bool


def _notes(folder: Path) -> list[dict[str, Any]]:
    """Those of this interpreter's processes, apart from any that was killed as it wrote."""
    found = []
    for path in folder.glob("*.json"):
        with suppress(ValueError):
            found.append(json.loads(path.read_text()))
    return sorted(
        (one for one in found if one["python"] == sys.executable), key=lambda one: one["file"]
    )


def report(question: Question) -> dict[str, object]:
    folder = Path(question["folder"])
    notes = _notes(folder)
    if not notes:
        return {}
    os.chdir(question["root"])
    options = Namespace(**notes[0]["options"])
    plugin = import_module("pytest_cov.plugin").CovPlugin(options, None)
    controller = plugin.cov_controller
    joined = Path(controller.cov.config.data_file)
    joined.parent.mkdir(parents=True, exist_ok=True)
    for part in folder.glob("data.*"):
        shutil.copy(part, f"{joined}{part.name.removeprefix('data')}")
    controller.finish()
    if question["has_failure"] and options.no_cov_on_fail:
        return {"text": ""}
    text, total = io.StringIO(), 0.0
    try:
        total = controller.summary(text)
    except import_module("coverage").CoverageException as error:
        text.write(f"pytest-cov cannot report: {error}\n")
    limit, digits = options.cov_fail_under or 0, controller.cov.config.precision
    digits = getattr(options, "cov_precision", digits)
    answer: dict[str, object] = {"text": text.getvalue(), "files": [one["file"] for one in notes]}
    if import_module("coverage.results").should_fail_under(total, limit, digits):
        answer["shortfall"] = (
            f"the run's coverage is {total:.2f}%, and pytest-cov requires {limit:g}%"
        )
    return answer
