"""Reads what uv does not: which parts of a project's files are for tests, and Poetry's tables."""

from __future__ import annotations

import codecs
import configparser
import importlib
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from .refusal import BadRequirements

FOR_TESTS = r"(?:unit[-_]?)?test(?:s|ing)?|dev(?:elop(?:ment)?)?"
_MAX_BYTES = 16 << 20


def for_tests(names: Iterable[str]) -> list[str]:
    return [name for name in names if re.fullmatch(FOR_TESTS, name, re.IGNORECASE)]


def text_of(path: Path) -> str:
    """Empty if it cannot be read, which is uv's to report."""
    if path.is_file() and path.stat().st_size > _MAX_BYTES:
        raise BadRequirements(f"{path} is larger than {_MAX_BYTES >> 20} MiB")
    with suppress(OSError):
        content = path.read_bytes() if path.is_file() else b""
        is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return content.decode("utf-16" if is_wide else "utf-8-sig", "replace")
    return ""


def toml_of(path: Path) -> dict[str, Any]:
    if not path.is_file():
        return {}
    for name in ("tomllib", "tomli", "pip._vendor.tomli"):  # the first is new in Python 3.11
        try:
            return dict(importlib.import_module(name).loads(text_of(path)))
        except ImportError:
            continue
        except ValueError as error:
            raise BadRequirements(f"{path}: {error}") from None
    raise BadRequirements(f"to read {path}, Python needs tomli: python3 -m pip install tomli")


def has_extensions(folder: Path) -> bool:
    pattern = r"(?m)^[^#\n]*\b(ext[_-]modules|cythonize)\b"
    return any(re.search(pattern, text_of(folder / one)) for one in ("setup.py", "pyproject.toml"))


def setup_py_extras(path: Path) -> list[str]:
    """The extras that seem to be for tests. Only a build can tell which are really there."""
    text = text_of(path)
    names = re.findall(r"""["'](\w+)["']\]?\s*[:=]|\b(\w+)=""", text)
    return sorted({*for_tests(map("".join, names))}) if "extras_require" in text else []


def setup_cfg_lines(path: Path) -> list[str]:
    parser = configparser.RawConfigParser(strict=False, inline_comment_prefixes=["#"])
    try:
        parser.read_string(text_of(path), str(path))
    except configparser.Error as error:
        raise BadRequirements(str(error)) from None
    name = parser.get("metadata", "name", fallback="")
    extras = dict(parser["options.extras_require"]) if "options.extras_require" in parser else {}
    values = [
        parser.get("options", key, fallback="") for key in ("install_requires", "tests_require")
    ]
    values += [extras.pop(extra) for extra in for_tests(extras)]
    lines = []
    for value in values:
        if value.strip().startswith("file:"):
            lines += [f"-r {path.parent / one.strip()}" for one in value.strip()[5:].split(",")]
            continue
        for line in value.split("\n" if "\n" in value else ";"):
            if own := re.fullmatch(rf"{re.escape(name)}\[(.*)\]", line.strip()):
                values += [extras.pop(one.strip(), "") for one in own[1].split(",")]
            elif line.strip():
                lines.append(line.strip())
    return lines


def _poetry_bounds(constraint: str) -> Iterator[str]:
    """Of alternatives, the last is taken."""
    for sign, version in re.findall(r"([~^<>=!]*)\s*(\d[^\s,]*)", constraint.rpartition("|")[2]):
        numbers = [int(one) for one in re.findall(r"\d+", re.split(r"[^\d.]", version)[0])]
        if sign in ("^", "~"):
            leading = next((i for i, one in enumerate(numbers) if one), len(numbers) - 1)
            raised = leading if sign == "^" else min(1, len(numbers) - 1)
            yield f">={version}"
            yield "<" + ".".join(map(str, [*numbers[:raised], numbers[raised] + 1]))
        else:
            yield f"{'==' if sign in ('', '=') else sign}{version}"


def _poetry_line(name: str, entry: dict[str, Any], folder: Path) -> str:
    extras = f"[{','.join(entry['extras'])}]" if entry.get("extras") else ""
    if "path" in entry:
        line = f"{folder.absolute() / entry['path']}{extras}"
    elif "git" in entry:
        url = re.sub(r"^(\w+@[^:/]+):", r"ssh://\1/", entry["git"])
        line = f"{name}{extras} @ git+{url}"
        line += "".join(f"@{entry[key]}" for key in ("rev", "tag", "branch") if key in entry)
        line += f"#subdirectory={entry['subdirectory']}" if "subdirectory" in entry else ""
    elif "url" in entry:
        line = f"{name}{extras} @ {entry['url']}"
    else:
        line = name + extras + ",".join(_poetry_bounds(entry.get("version", "")))
    markers = [f"({entry['markers']})"] if "markers" in entry else []
    markers += [f"sys_platform == '{entry['platform']}'"] if "platform" in entry else []
    for bound in _poetry_bounds(entry.get("python", "")):
        variable = "python_full_version" if bound.count(".") > 1 else "python_version"
        markers.append(re.sub(r"(\D+)(.*)", rf"{variable} \1 '\2'", bound))
    return f"{line} ; {' and '.join(markers)}" if markers else line


def own_extras_in_groups(document: dict[str, Any]) -> list[str] | None:
    """The extras with which a dependency group asks for the project itself. None if none does."""
    name = re.sub(r"[-_.]+", "[-_.]+", document.get("project", {}).get("name", ""))
    groups = dict(document.get("dependency-groups", {}))
    entries = [{"include-group": group} for group in for_tests(groups)]
    found: list[str] = []
    for entry in entries:
        if isinstance(entry, dict):
            entries += groups.pop(entry.get("include-group"), [])
        elif own := re.match(rf"(?i){name}(?![\w.-])\s*(?:\[(.*?)\])?", entry):
            found.append(own[1] or "")
    return re.findall(r"[\w.-]+", " ".join(found)) if name and found else None


def _project_lines(project: dict[str, Any]) -> Iterator[str]:
    extras = dict(project.get("optional-dependencies", {}))
    lines = [*project.get("dependencies", []), *(f"[{one}]" for one in for_tests(extras))]
    for line in lines:
        if own := re.fullmatch(rf"(?:{re.escape(project.get('name', ''))})?\[(.*)\]", line):
            lines += [more for one in own[1].split(",") for more in extras.pop(one.strip(), [])]
        else:
            yield line


def poetry_lines(path: Path) -> list[str]:
    """With those of [project], for which uv would ask Poetry to build what may be no package."""
    document = toml_of(path)
    poetry = document.get("tool", {}).get("poetry", {})
    groups, extras = poetry.get("group", {}), poetry.get("extras", {})
    optional = {name for extra in for_tests(extras) for name in extras[extra]}
    # Beside [project]'s list, Poetry's own only says where those packages come from.
    tables = (
        [] if "dependencies" in document.get("project", {}) else [poetry.get("dependencies", {})]
    )
    tables += [poetry.get("dev-dependencies", {})]
    tables += [groups[name].get("dependencies", {}) for name in for_tests(groups)]
    lines = list(_project_lines(document.get("project", {}))) if poetry else []
    for name, value in (item for table in tables for item in table.items()):
        for one in value if isinstance(value, list) else [value]:
            entry = {"version": one} if isinstance(one, str) else one
            if name != "python" and (name in optional or not entry.get("optional")):
                lines.append(_poetry_line(name, entry, path.parent))
    sources = [source["url"] for source in poetry.get("source", []) if "url" in source]
    return [*lines, *(f"--extra-index-url {url}" for url in sources if lines)]
