"""pytest lays a class's or module's teardown on the last case. Here each is a step of its own."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

import pytest

from ..outcome import from_exception
from ..reporter import Reporter, Step


def _needing(nodes: list[Any]) -> object:
    """Stands in for a next item that needs exactly these nodes to stay set up."""
    return SimpleNamespace(listchain=lambda: nodes)


@contextmanager
def only_own_teardown(item: Any) -> Iterator[None]:
    state = item.session._setupstate
    tear_down = state.teardown_exact
    process = os.getpid()

    def tear_down_item(following: Any) -> None:
        is_fork = os.getpid() != process  # as under pytest-forked, where nothing comes after
        tear_down(following if is_fork else _needing(item.listchain()[:-1]))

    state.teardown_exact = tear_down_item
    try:
        yield
    finally:
        del state.teardown_exact


def tear_down_scopes(session: Any, following: Any, reporter: Reporter) -> None:
    """Tears down what the next item, or None, does not need."""
    state = session._setupstate
    needed = following.listchain() if following else []
    while state.stack and (nodes := list(state.stack))[-1] not in needed:
        is_class = isinstance(nodes[-1], pytest.Class)
        scope = (
            "class" if is_class else "module" if isinstance(nodes[-1], pytest.File) else "session"
        )
        if len(state.stack[nodes[-1]][0]) > 1:  # every node has one finalizer, its own
            row = nodes[-1].name if is_class else ""
            reporter.begin(Step("teardown", f"the {scope}'s teardown", row=row))
        try:
            state.teardown_exact(_needing(nodes[:-1]))
        except pytest.skip.Exception:
            pass
        except BaseException as error:
            reporter.report(from_exception("error", error, f"in the {scope}'s teardown"))
