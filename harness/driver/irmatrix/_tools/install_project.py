"""Finds a project's requirements, for the runner to add. Given its folder rather than its
pyproject.toml or setup.py, it also installs the project itself, in place."""

from __future__ import annotations

import importlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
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


def _stated_metadata(path: Path) -> dict[str, Any] | None:
    """What a pyproject.toml spells out, which needs no build."""
    if path.name != "pyproject.toml":
        return None
    toml = importlib.import_module("pip._vendor.tomli")  # tomllib is new in Python 3.11
    try:
        project = toml.loads(path.read_text("utf-8-sig")).get("project", {})
    except ValueError as error:
        sys.exit(f"{path}: {error}")
    if "dependencies" not in project:
        return None
    extras = project.get("optional-dependencies", {})
    needs = list(project["dependencies"])
    for extra, lines in extras.items():
        for requirement, _, marker in (line.partition(";") for line in lines):
            needs.append(f"{requirement} ; {f'({marker}) and ' * bool(marker)}extra == '{extra}'")
    return {"name": project.get("name", ""), "requires_dist": needs, "provides_extra": [*extras]}


def _built_metadata(path: Path) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        report, settings = Path(scratch, "report.json"), Path(scratch, "setup.cfg")
        pip = [sys.executable, "-Im", "pip", "install", "--quiet", "--disable-pip-version-check"]
        pip += ["--no-deps", "--use-pep517", "--report", str(report)]
        pip += ["--editable", str(path)] if path.is_dir() else ["--dry-run", str(path.parent)]
        # setuptools would leave its notes in the project.
        settings.write_text(f"[egg_info]\negg_base = {scratch}\n")
        os.environ["DIST_EXTRA_CONFIG"] = str(settings)
        if subprocess.run(pip).returncode:
            sys.exit(1)
        metadata: dict[str, Any] = json.loads(report.read_bytes())["install"][0]["metadata"]
        return metadata


def install_project(project: str) -> list[str]:
    match = re.fullmatch(r"(.*?)(?:\[([^][]*)\])?", project, re.DOTALL)
    assert match
    path = Path(match[1])
    metadata = _stated_metadata(path) or _built_metadata(path)
    extras = {"", *re.findall(r"[^\s,]+", match[2] or "")}
    if not path.is_dir():
        extras |= {"test", "tests", "testing"} & set(metadata.get("provides_extra", []))
    return list(dict.fromkeys(_needed(metadata, extras)))
