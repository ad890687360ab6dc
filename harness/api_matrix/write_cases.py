"""Writes the cases of the API matrix into a folder. It runs on the reference's Paddle."""

from __future__ import annotations

import argparse
import json
import random
import re
import shutil
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Callable, NamedTuple

import examples
import matrix_support
import numpy
import valid
from calls import AS_GIVEN, FROM_A_TEMPLATE, Call, eager_lines, fits_a_graph, graph_lines, stem_of
from matrix_support import Results
from variants import twins_of, variants_of

_CASES_IN_A_FILE = {"eager": 60, "static": 200, "to_static": 200}
_OF_TWINS = ("int64", "0-d", "by position", "strided")
_OF_TEMPLATES = ("ties", "halves and zero", "ignore_index in the data")
_IN_STATIC_GRAPHS = (AS_GIVEN, FROM_A_TEMPLATE, "int64", "0-d", "negative axis")
_RULES = """path   *  .
timeout  *  30
modes  eager/*  default
modes  static/*  legacy,pir
modes  to_static/*  legacy,pir
values static/*  off  # these compare their results themselves
values to_static/*  off
"""


def _varied(given: dict[str, list[Call]], apis: set[str]) -> Iterator[Call]:
    """An API's first call gets every variant, and the others get few."""
    for calls in given.values():
        for call in calls:
            yield call
            if call is calls[0]:
                yield from variants_of(call)
            elif call.label == FROM_A_TEMPLATE:
                yield from (one for one in variants_of(call) if one.label in _OF_TEMPLATES)
        for twin in twins_of(calls[0]) if calls else ():
            if twin.api in apis and not given.get(twin.api):
                yield twin
                yield from (one for one in variants_of(twin) if one.label in _OF_TWINS)


class Case(NamedTuple):
    api: str
    name: str
    top: list[str]  # what it needs at the top of its file
    body: list[str]


def _eager_calls(apis: set[str]) -> dict[str, list[Call]]:
    # A twin takes its calls from the function's examples.
    stems = set(map(stem_of, apis))
    needed = {api for api in examples.public_apis() if stem_of(api) in stems}
    distinct: dict[str, Call] = {}
    for call in _varied(examples.recorded_calls(needed), apis):
        if call.api in apis:
            distinct.setdefault("\n".join([call.api, *eager_lines(call)]), call)
    found = defaultdict(list)
    for call in valid.in_eager_mode(list(distinct.values())):
        found[call.api].append(call)
    return dict(sorted(found.items()))


def _eager_case(api: str, calls: list[Call]) -> Case:
    """One case has all calls of an API, since a replay lets no failure hide another."""
    body = []
    for call in calls:
        lines, first = eager_lines(call), len(call.inputs)
        body += [*lines[:first], *(f"{line}  # {call.label}" for line in lines[first:]), ""]
    return Case(api, api.rpartition(".")[2], [], body)


def _graph_cases(folder: Path, calls: list[Call], run: Callable[[Any], Results]) -> Iterator[Case]:
    counts: Counter[str] = Counter()
    for call, results in valid.in_graphs(calls, run):
        counts[call.api] += 1
        name = f"{call.api.rpartition('.')[2]}_{counts[call.api]}"
        stored = f"expected/{run.__name__}-{call.api}-{counts[call.api]}.npz"
        numpy.savez(folder / stored, **results)
        body = [f'check({run.__name__}, Call_{name}, "{stored}")', ""]
        yield Case(call.api, name, [*graph_lines(call, f"Call_{name}"), ""], body)


def _write(folder: Path, form: str, cases: list[Case]) -> dict[str, str]:
    """Returns the API of each case."""
    modules = defaultdict(list)
    for case in cases:
        modules[case.api.rpartition(".")[0].replace(".", "_")].append(case)
    apis, size = {}, _CASES_IN_A_FILE[form]
    (folder / form).mkdir()
    for module, own in modules.items():
        for start in range(0, len(own), size):
            file = f"{form}/test_{module}_{start // size + 1}.py"
            top, methods = [valid.IMPORTS], ["class Api(unittest.TestCase):"]
            for case in own[start : start + size]:
                top += case.top
                methods.append(f"    def test_{case.name}(self):")
                methods += [f"        {line}".rstrip() for line in case.body]
                apis[f"{file}::Api.test_{case.name}"] = case.api
            (folder / file).write_text("\n".join([*top, *methods]))
    return apis


def write_cases(folder: Path, apis: set[str]) -> None:
    (folder / "expected").mkdir(parents=True)
    (folder / "rules").mkdir()
    (folder / "rules/matrix.rules").write_text(_RULES)
    shutil.copy(matrix_support.__file__, folder)
    eager = _eager_calls(apis)
    fitting = [list(filter(fits_a_graph, calls)) for calls in eager.values()]
    static = [call for calls in fitting for call in calls if call.label in _IN_STATIC_GRAPHS]
    converted = [calls[0] for calls in fitting if calls]
    forms = {
        "eager": [_eager_case(api, calls) for api, calls in eager.items()],
        "static": list(_graph_cases(folder, static, matrix_support.as_static_graph)),
        "to_static": list(_graph_cases(folder, converted, matrix_support.under_to_static)),
    }
    cases = {}
    for form, own in forms.items():
        cases.update(_write(folder, form, own))
        calls = sum(map(len, eager.values())) if form == "eager" else len(own)
        print(f"{form}: {calls} valid calls of {len({case.api for case in own})} APIs")
    left_out = sorted(apis - set(eager))
    (folder / "apis.json").write_text(json.dumps({"cases": cases, "left_out": left_out}, indent=1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="", help="a regular expression for the APIs")
    parser.add_argument("--sample", type=int, default=0, help="draws this many of them")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    apis = sorted(api for api in examples.public_apis() if re.search(options.only, api))
    if not apis:
        parser.error(f"no API fits {options.only}")
    count = min(options.sample, len(apis)) or len(apis)
    write_cases(options.folder.resolve(), set(random.Random(options.seed).sample(apis, count)))


if __name__ == "__main__":
    main()
