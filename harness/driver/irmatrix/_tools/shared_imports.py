"""Puts test files into groups, and says what each group can share."""

from __future__ import annotations

import os
import re
from collections import Counter
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple, TypedDict

from .._base.protocol import SharedSettings
from .prologue import Imported, Prologues

_MIN_FILES = 3
_MAX_GROUPS = 4  # each is one more import, and one more process


class Question(TypedDict):
    """About one test file."""

    file: str
    paths: list[str]
    cwd: str
    loader: str
    pytest_configured: bool


class Job(TypedDict):
    root: str
    files: list[Question]


class Candidate(NamedTuple):
    place: int
    question: Question
    imports: list[Imported]
    prologues: Prologues


def _uses_pytest(question: Question) -> bool:
    if question["loader"] != "auto":
        return question["loader"] == "pytest"
    text = Path(question["file"]).read_bytes()
    is_for_pytest = question["pytest_configured"] or re.search(
        rb"(?m)^(import pytest|def test)", text
    )
    return bool(is_for_pytest) and b"load_tests" not in text


def _earlier_files(file: Path, root: Path, uses_pytest: bool) -> list[str]:
    names = ["__init__.py", "conftest.py"] if uses_pytest else []
    folders = [folder for folder in reversed(file.parents) if folder.is_relative_to(root)]
    return [str(folder / name) for folder in folders for name in names if (folder / name).exists()]


def _candidate(place: int, question: Question, root: str, known: dict[str, Prologues]) -> Candidate:
    # Many files put the root on the path themselves. The child checks what they really find.
    paths = [*question["paths"], root]
    prologues = known.setdefault("\0".join(paths), Prologues(paths))
    uses_pytest = (
        os.path.isfile(question["file"]) and _uses_pytest(question) and find_spec("pytest")
    )
    before = _earlier_files(Path(question["file"]), Path(root), bool(uses_pytest))
    imports = [Imported("pytest", "", False, False)] if uses_pytest else []
    for one in prologues.of(question["file"], before):
        # pytest must import these itself, to rewrite their assertions and name them its way.
        is_tests = re.search(r"(^|\.)(test_\w*|\w*_test|conftest)$", one.name) and uses_pytest
        is_above = question["file"].startswith(one.origin.removesuffix("/__init__.py") + "/")
        if one.is_own and (is_tests or is_above) and one.acts:
            break
        if one.name != "pytest" and not (one.is_own and (is_tests or is_above)):
            imports.append(one)
    return Candidate(place, {**question, "paths": paths}, imports, prologues)


def _own_prefix(group: list[Candidate]) -> list[Imported]:
    """The project's modules come in one order, while every file has the same ones that act."""
    common = set.intersection(*(set(one.imports) for one in group))
    acting = [[module for module in one.imports if module.acts] for one in group]
    agreed = os.path.commonprefix(acting)

    def reached(one: Candidate) -> set[Imported]:
        later = [module for module in one.imports if module.acts][len(agreed) :]
        return set(one.imports[: one.imports.index(later[0])] if later else one.imports)

    common &= set.intersection(*map(reached, group))
    return [module for module in group[0].imports if module.is_own and module in common]


def _describe(group: list[Candidate]) -> SharedSettings:
    common = set.intersection(*(set(one.imports) for one in group))
    installed = [module for module in group[0].imports if not module.is_own and module in common]
    return {
        "modules": [{"name": one.name, "acts": one.acts} for one in installed + _own_prefix(group)],
        "harmless": sorted(set.union(*(one.prologues.harmless for one in group))),
        "paths": group[0].question["paths"],
        "cwd": group[0].question["cwd"],
    }


def _keys(candidate: Candidate) -> list[tuple[Imported, bool]]:
    """By which a file could join a group."""
    first_acting = [module for module in candidate.imports if module.acts][:1]
    quiet = [module for module in candidate.imports if not module.acts]
    uses_pytest = any(not module.origin for module in candidate.imports)
    return [(module, uses_pytest) for module in first_acting + quiet]


def _groups(candidates: list[Candidate]) -> list[list[Candidate]]:
    """The project's own package is usually the heaviest import, so it chooses first."""
    groups: list[list[Candidate]] = []
    while len(groups) < _MAX_GROUPS:
        counts = Counter(key for one in candidates for key in _keys(one))
        usable = [key for key, count in counts.items() if count >= _MIN_FILES]
        if not usable:
            break
        best = max(usable, key=lambda key: (key[0].acts, bool(key[0].origin), counts[key]))
        groups.append([one for one in candidates if best in _keys(one)])
        candidates = [one for one in candidates if best not in _keys(one)]
    return groups


def choose_groups(job: Job) -> list[dict[str, object]]:
    known: dict[str, Prologues] = {}
    candidates = [_candidate(*each, job["root"], known) for each in enumerate(job["files"])]
    return [
        {"files": [one.place for one in group], "shared": shared}
        for group in _groups(candidates)
        if (shared := _describe(group))["modules"]
    ]
