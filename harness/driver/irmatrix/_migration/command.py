"""Answers the runner's jobs."""

from __future__ import annotations

import gc
import signal
import sys
from typing import Literal, TypedDict

from .api import Api
from .catalogue import CatalogueError
from .causes import MovedParameter
from .changes import Changes
from .failures import Failed, Failure
from .scan import scan_files
from .shims import CONFIG_CALLS, shim_for

_MAX_SECONDS = 1800


class Job(TypedDict):
    task: Literal["scan", "explain"]
    interpreters: list[tuple[str, str]]  # each program, and the version of its Paddle
    files: list[str]  # to scan
    failures: list[Failed]  # to explain


def _scan(paths: list[str], old: Api, new: Api) -> object:
    changes = Changes(old, new)
    old.start()
    new.start()
    suspects, calls, patches, skipped = scan_files(paths, changes)
    moved = [one.cause for one in suspects if isinstance(one.cause, MovedParameter)]
    return {
        "suspects": [one.to_json(changes.versions) for one in suspects],
        "calls": {path: keys for path, keys in calls.items() if keys},
        "skipped": [dict(zip(("file", "line", "reason"), one)) for one in skipped],
        "shims": list(dict.fromkeys([*map(shim_for, moved), *map(shim_for, patches)])),
    }


def _shims(changes: Changes) -> list[str]:
    """Of two for one function, the later is tried first."""
    listed = [change.id for change in changes.since_old if change.undo]
    return [CONFIG_CALLS, *listed] if listed else []


def _explain(cells: list[Failed], apis: list[Api]) -> object:
    """Each interpreter is held against the oldest Paddle of the run."""
    oldest = min(apis, key=lambda api: api.release)
    changes = [Changes(oldest if oldest.release < api.release else None, api) for api in apis]
    failures = (Failure(cell, changes[cell["interpreter"]]) for cell in cells)
    return {
        "findings": [
            None if one.is_for_old_paddle() else one.finding().to_json(one.versions)
            for one in failures
        ],
        "shims": list(map(_shims, changes)),
    }


def answer(job: Job) -> object:
    signal.alarm(_MAX_SECONDS)
    gc.disable()  # collecting among syntax trees is slow, so the scan says when
    apis = [Api(*interpreter) for interpreter in job["interpreters"]]
    try:
        if job["task"] == "scan":
            return _scan(job["files"], *apis)
        return _explain(job["failures"], apis)
    except CatalogueError as fault:
        sys.exit(str(fault))
    finally:
        for api in apis:
            api.close()
