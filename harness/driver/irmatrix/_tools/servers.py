"""Chooses each file's fork server. A poor choice costs time, since each child checks its own."""

from __future__ import annotations

import ast
import json
import os
import re
import sys
from collections import defaultdict
from importlib.machinery import PathFinder
from typing import NamedTuple, TypedDict

from .._base.protocol import Request
from .._base.wire import variables_of
from .._worker.loaders.choose import loader_of
from .._worker.loaders.source import read_source
from .._worker.paddle_import import READ_AT_IMPORT
from .._worker.shared.prologue import Prologue
from .paddle_use import is_standard_name, may_import_paddle, text_of

_MIN_FILES = 2
_SETS_VARIABLE = re.compile(r"os\.environ(?:\[|\.setdefault\()'(\w+)'(?:\] =|,)")
_READS_ITS_FILE = re.compile(rb"config\.args|invocation_params|file_or_dir")


class Choice(TypedDict):
    needs_paddle: bool
    shared: list[str]  # a server for each, which is a fork of the one before


class Member(NamedTuple):
    choice: Choice
    modules: list[str]


def _is_module(name: str, paths: list[str]) -> bool:
    """Or only a name in one. A package that is not found may be on a path that the file adds."""
    top, *inner = name.split(".")
    spec = PathFinder.find_spec(top, paths + sys.path)
    for part in inner:
        spec = spec and PathFinder.find_spec(part, [*(spec.submodule_search_locations or ())])
    return bool(spec) or not inner


def _sets_flag_first(prologue: Prologue, request: Request) -> bool:
    """Such a file must import Paddle itself, and can do that while the others wait for theirs."""
    if request["static"] or request["start"] != "auto":
        return False
    present = {*os.environ, *request["mode_variables"], *variables_of(request["variables"])}
    for node, names in prologue.statements:
        if "paddle" in names:
            break
        found = _SETS_VARIABLE.match(ast.unparse(node))
        if found and found[1].startswith(READ_AT_IMPORT) and found[1] not in present:
            return "paddle" in prologue.names
    return False


def _share(members: list[Member], depth: int, context: str, is_worth_it: bool = False) -> None:
    """Gives the members a server for what they all import next, and each part of them another."""
    common = [*os.path.commonprefix([one.modules[depth:] for one in members])]
    for one in members if common or is_worth_it else ():
        one.choice["shared"].append(json.dumps({"modules": common, "context": context}))
    parts = defaultdict(list)
    for one in members:
        for name in one.modules[depth + len(common) :][:1]:
            parts[name].append(one)
    for part in parts.values():
        if len(part) >= _MIN_FILES:
            _share(part, depth + len(common), context)


def choose_servers(requests: list[Request]) -> list[Choice]:
    choices: list[Choice] = []
    groups = defaultdict(list)
    for request in requests:
        loader = loader_of(request)
        prologue = Prologue(request, loader)
        paths = [*request["paths"], request["root"]]
        conftests = [path for path in prologue.settings if path.endswith("/conftest.py")]
        if not conftests and _sets_flag_first(prologue, request):
            choices.append({"needs_paddle": False, "shared": []})
            continue
        needs_paddle = request["static"] or may_import_paddle([request["file"], *conftests], paths)
        choices.append({"needs_paddle": needs_paddle, "shared": []})
        loaded = {"paddle", "irmatrix", "numpy" * needs_paddle, "pytest" * (loader == "pytest")}
        modules = [
            name
            for name in prologue.names
            if name.partition(".")[0] not in loaded
            and not is_standard_name(name.partition(".")[0], paths)
            and _is_module(name, paths)
        ]
        if not any(_READS_ITS_FILE.search(text_of(path)) for path in conftests):
            groups[prologue.context, loader, needs_paddle].append(Member(choices[-1], modules))
        read_source.cache_clear()
    for (context, loader, _), members in groups.items():
        if len(members) >= _MIN_FILES:
            _share(members, 0, context, is_worth_it=loader == "pytest")
    return choices
