"""Answers the runner's jobs."""

from __future__ import annotations

import gc
import signal

from .._channel import Message
from .api import Api
from .changes import Changes
from .failures import Failure, source_line
from .scan import scan

_MAX_SECONDS = 1800


def _explain(failure: Message, changes: Changes) -> Message:
    found = Failure(failure, changes)
    cause = found.cause() if failure["ask"] and "known" not in failure.get("facts", {}) else None
    site = found.site
    return {
        "cause": cause and cause._asdict(),
        "advice": found.advice(),
        "line": site and site["line"],
        "source": site and source_line(site["file"], site["line"]),
    }


def _shims(changes: Changes) -> list[Message]:
    entries = (entry for entry in changes.entries if "patch" in entry)
    return [{**entry, **entry.cause(changes.new)._asdict()} for entry in entries]


def _answer(job: Message, apis: list[Api]) -> Message:
    """Each interpreter is held against the oldest Paddle of the run."""
    oldest = min(apis, key=lambda api: api.release)
    changes = [Changes(oldest if oldest.release < api.release else None, api) for api in apis]
    if job["task"] == "scan":
        for api in apis:
            api.start()
        return scan(job["files"], Changes(*apis))
    return {
        "failures": [_explain(one, changes[one["interpreter"]]) for one in job["failures"]],
        "shims": [_shims(one) for one in changes],
    }


def answer(job: Message) -> Message:
    signal.alarm(_MAX_SECONDS)
    gc.disable()  # syntax trees have no cycles, and collecting among them is slow
    apis = [Api(interpreter) for interpreter in job["interpreters"]]
    try:
        return _answer(job, apis)
    finally:
        for api in apis:
            api.close()
