"""Works through a list in forks, since some calls crash or hang Paddle."""

from __future__ import annotations

import os
import pickle
import signal
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Callable

import paddle
from irmatrix._worker.forking import fork

_SECONDS = 20


def _work(work: Callable[[Any], object], items: Sequence[Any], results: Any) -> None:
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    paddle.disable_signal_handler()
    for item in items:
        signal.alarm(_SECONDS)
        result = None
        with suppress(Exception):
            result = work(item)
        results.write(pickle.dumps(result))


def _start(work: Callable[[Any], object], items: Sequence[Any]) -> tuple[int, Any]:
    results = tempfile.TemporaryFile(buffering=0)
    child = fork()
    if child == 0:
        try:
            _work(work, items, results)
        finally:
            os._exit(0)
    return child, results


def _read(results: Any) -> list[Any]:
    found = []
    with results, suppress(EOFError):
        results.seek(0)
        while True:
            found.append(pickle.load(results))
    return found


def each(work: Callable[[Any], object], items: Sequence[Any], in_one_fork: int) -> list[Any]:
    """The result for each item, or None if the work raised, crashed or hung."""
    found: list[Any] = [None] * len(items)
    count = len(items)
    waiting = [range(at, min(at + in_one_fork, count)) for at in range(0, count, in_one_fork)]
    running: dict[int, tuple[range, Any]] = {}
    while waiting or running:
        while waiting and len(running) < len(os.sched_getaffinity(0)):
            part = waiting.pop()
            child, results = _start(work, items[part.start : part.stop])
            running[child] = part, results
        part, results = running.pop(os.wait()[0])
        done = _read(results)
        found[part.start : part.start + len(done)] = done
        waiting += filter(None, [part[len(done) + 1 :]])
    return found
