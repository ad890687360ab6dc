"""Finds where a project declares what it and its tests need, and which Paddle it pins."""

from __future__ import annotations

import os
import re
from pathlib import Path

from .project_files import (
    FOR_TESTS,
    for_tests,
    has_extensions,
    poetry_lines,
    setup_cfg_lines,
    setup_py_extras,
    text_of,
    toml_of,
)
from .wanted import PADDLE, read_wanted

_PART = rf"(?:{FOR_TESTS}|base|common|core|default|main|prod(?:uction)?|runtime|cpu)"
_LISTS = re.compile(
    rf"(?:(?:requirements?|{FOR_TESTS})/)?(?:{_PART}[-_.])?requirements?(?:[-_.]{_PART})?\.txt"
    rf"|requirements/{_PART}\.txt",
    re.IGNORECASE,
)
# The last release of each series, for a requirement that only has an upper bound.
_LAST = ((2, 6, 2), (3, 0, 0), (3, 1, 1), (3, 2, 2), (3, 3, 1))


def declared_withs(root: Path) -> list[str]:
    """Values for --with, as paths from the root."""
    listed = (path for pattern in ("*.txt", "[dDrRtTuU]*/*.txt") for path in root.glob(pattern))
    names = sorted(str(path.relative_to(root)) for path in listed if path.is_file())
    withs = sorted(filter(_LISTS.fullmatch, names), key=lambda name: name != "requirements.txt")
    document = toml_of(root / "pyproject.toml")
    project, setup = document.get("project", {}), text_of(root / "setup.py")
    stated = [project.get("dependencies"), poetry_lines(root / "pyproject.toml")]
    stated += [for_tests(project.get("optional-dependencies", {}))]
    stated += [for_tests(document.get("dependency-groups", {}))]
    # A build that would only read the requirements files again is spared.
    repeats = "requirements.txt" in withs and "requirements" in setup + str(document.get("tool"))
    if any(stated) or ("dependencies" in project.get("dynamic", []) and not repeats):
        withs.append("pyproject.toml")
    if setup_cfg_lines(root / "setup.cfg"):
        withs.append("setup.cfg")
    if setup_py_extras(root / "setup.py") or ("install_requires" in setup and not repeats):
        withs.append("setup.py")
    return [*withs, "."] if has_extensions(root) else withs


def _newest_within(bounds: str) -> str | None:
    for sign, typed, star in re.findall(r"(===?|~=|<=?)\s*(\d+(?:\.\d+)*)(\.\*)?", bounds):
        numbers = tuple(map(int, typed.split(".")))
        full = (*numbers, 0, 0)[:3]
        if sign in ("==", "===", "<=") and not star:
            return ".".join(map(str, full))
        series = numbers if star else numbers[:-1]
        fits = [
            one for one in _LAST if (one < full if sign == "<" else one[: len(series)] == series)
        ]
        if fits:
            return ".".join(map(str, fits[-1]))
    return None


def pinned_paddle(withs: list[str]) -> str | None:
    """The newest release that a requirement with an upper bound allows."""
    texts = read_wanted([one for one in withs if not re.match(PADDLE, one)]).texts
    lines = [re.sub(r"(^|\s)#.*", "", line) for text in texts for line in text.splitlines()]
    for line in lines:
        wheel = re.search(r"paddlepaddle\w*-(\d+\.\d+\.\d+)[^/]*\.whl", line)
        bounds = re.search(rf"""(?:^|[\s"']){PADDLE}([^;"']*)""", line)
        if found := wheel[1] if wheel else bounds and _newest_within(bounds[1]):
            return found
    return None


def describe(root: str, withs: list[str]) -> dict[str, object]:
    """`withs` are those that the user has typed."""
    declared = declared_withs(Path(root))
    paths = [os.path.join(root, one) for one in declared if one != "."]
    return {"withs": declared, "paddle": pinned_paddle([*withs, *paths])}
