"""Installs a project in place, and prints the requirements that are left for the runner to add."""

from __future__ import annotations

import importlib
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from typing import Any


def _needed(metadata: dict[str, Any], extras: set[str]) -> Iterator[str]:
    parse = importlib.import_module("packaging.requirements").Requirement  # pytest brings it
    canonical = importlib.import_module("packaging.utils").canonicalize_name
    for extra in extras - {""}:
        if canonical(extra) not in map(canonical, metadata.get("provides_extra", [])):
            sys.exit(f"{metadata['name']} has no extra called {extra}")
    for requirement in map(parse, metadata.get("requires_dist", [])):
        marker, requirement.marker = requirement.marker, None
        if marker and not any(marker.evaluate({"extra": extra}) for extra in extras):
            continue
        if canonical(requirement.name) != canonical(metadata["name"]):
            yield str(requirement)
        elif not requirement.extras <= extras:  # one extra that is made of others
            yield from _needed(metadata, extras | requirement.extras)


def main() -> None:
    match = re.fullmatch(r"(.*?)(?:\[([^][]*)\])?", sys.argv[1], re.DOTALL)
    assert match
    with tempfile.NamedTemporaryFile() as report:
        pip = [sys.executable, "-Im", "pip", "install", "--quiet", "--disable-pip-version-check"]
        pip += ["--no-deps", "--report", report.name, "--editable", match[1]]
        if subprocess.run(pip, stdout=sys.stderr).returncode:
            sys.exit(1)
        (installed,) = json.load(report)["install"]
    extras = {"", *re.findall(r"[^\s,]+", match[2] or "")}
    print(*dict.fromkeys(_needed(installed["metadata"], extras)), sep="\n")
