"""Gets calls by recording the examples of the installed Paddle's docstrings, and our templates."""

from __future__ import annotations

import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import forks
import numpy
import paddle
import templates
from calls import FROM_A_TEMPLATE, Call, from_sample, stem_of
from irmatrix._migration import targets
from irmatrix._worker.replay import wrappers
from irmatrix._worker.replay.course import Course
from irmatrix._worker.replay.recorder import Recorder
from irmatrix._worker.replay.recording import Writer

_MAX_ELEMENTS = 200_000
_CALLS_OF_AN_API = 4


class Snippet(NamedTuple):
    api: str  # whose docstring has it; "" for a template
    source: str


def public_apis() -> dict[str, object]:
    """Those whose calls a replay compares."""
    slots = (target for _, _, target in targets.slots() if "." in target.name)
    return {target.name: target.owner or target.original for target in slots}


def _snippets() -> Iterator[Snippet]:
    seen = set()
    for api, owner in public_apis().items():
        for block in (owner.__doc__ or "").split("code-block::")[1:]:
            source = "\n".join(re.findall(r"(?m)^ *(?:>>>|\.\.\.) (.*)", block))
            if source not in seen:
                seen.add(source)
                yield Snippet(api, source)
    yield from (Snippet("", source) for source in templates.sources())


def _record(snippet: Snippet) -> list[Call]:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)  # some examples write files
        wrappers.install(Recorder(folder, Writer(f"{folder}/calls"), keeps_samples=True))
        paddle.seed(0)
        numpy.random.seed(0)
        with suppress(Exception):  # the calls before an error are valid
            code = compile(snippet.source, f"{folder}/example.py", "exec")
            exec(code, {"paddle": paddle, "np": numpy, "__name__": "example"})
        samples = Course(f"{folder}/calls").samples
        small = (one for one in samples if sum(a.size for a in one["arrays"]) <= _MAX_ELEMENTS)
        return list(filter(None, map(from_sample, small)))


def _form(call: Call) -> object:
    return call.lines, tuple((one.dtype.name, one.ndim) for one in call.inputs.values())


def _only_builds(call: Call) -> bool:
    return call.lines[-1].startswith(f"y = {call.api}(") and call.api.split(".")[-1][0].isupper()


def recorded_calls(wanted: set[str]) -> dict[str, list[Call]]:
    """By API. The calls of its own examples come first, and then those that templates make."""
    wrappers.prepare()
    snippets = [one for one in _snippets() if one.api in wanted or not one.api]
    own: dict[str, dict[object, Call]] = defaultdict(dict)
    ours: dict[str, dict[object, Call]] = defaultdict(dict)
    for snippet, calls in zip(snippets, forks.each(_record, snippets, in_one_fork=1)):
        for call in sorted(calls or (), key=_only_builds):
            if snippet.api:
                is_own = stem_of(call.api) == stem_of(snippet.api)
                if is_own and len(own[call.api]) < _CALLS_OF_AN_API:
                    own[call.api].setdefault(_form(call), call)
            elif call.api in re.findall(r"(?m)^# (\S+)$", snippet.source):
                ours[call.api].setdefault(_form(call), call._replace(label=FROM_A_TEMPLATE))
    return {api: [*own[api].values(), *ours[api].values()] for api in sorted({*own, *ours})}
