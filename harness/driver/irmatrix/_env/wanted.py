"""What the values of --with ask for, as arguments for uv.

uv reads the requirements files. They are only skimmed here for the local paths that they name,
since those decide whether an environment is still good.
"""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from . import project_files
from .project_files import for_tests, has_extensions, text_of, toml_of
from .refusal import BadRequirements, Refusal
from .staging import SOURCES_OF_EXTENSIONS, is_passed_over

PADDLE = r"(?i:paddlepaddle(?:[-_][a-z]+)*)(?![\w./-])"
_LOCAL = re.compile(
    r"""\s*(?P<option>-[rce]|--(?:requirement|constraint|editable)\b)?[\s=]*
    (?:[\w.-]+(?P<named>\[.*?\])?\s*@\s*)?(?P<url>file:(?://)?)?
    ["']?(?P<path>[^-#\s].*?)(?P<extras>\[[^][]*\])?["']?
    (?:\#egg=\S*)?(?P<marker>\s*;.*?)?(?:\s+(?:\#|--|\\).*)?\s*""",
    re.VERBOSE,
)
_ARCHIVE = (".whl", ".zip", ".tar.gz", ".tgz", ".tar.bz2")
_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")


def _is_project(folder: Path) -> bool:
    return any(os.path.isfile(folder / name) for name in _PROJECT_FILES[:2])


@dataclass
class Wanted:
    """Relative paths are from the working directory."""

    words: list[str] = field(default_factory=list)  # for what needs no build of a local project
    lines: list[str] = field(default_factory=list)  # likewise, of a requirements file
    later_words: list[str] = field(default_factory=list)  # for what does
    later_lines: list[str] = field(default_factory=list)
    projects: list[Path] = field(default_factory=list)  # the folders in which those builds run
    extras: list[str] = field(default_factory=list)  # that a setup.py may have for its tests
    texts: list[str] = field(default_factory=list)  # all that states requirements
    own_names: list[str] = field(default_factory=list)  # not to be taken from an index
    _seen: set[Path] = field(default_factory=set)
    _facts: set[str] = field(default_factory=set)

    def digest(self) -> str:
        """In no order, so that two commands share an environment however they name its parts."""
        return hashlib.sha256(ascii(sorted(self._facts)).encode()).hexdigest()[:16]

    def _note_file(self, path: Path) -> None:
        if os.path.isfile(path):
            digest = hashlib.sha256()
            status = path.stat()
            is_large = status.st_size > 32 << 20
            digest.update(b"%d" % status.st_mtime_ns if is_large else path.read_bytes())
            self._facts.add(f"{os.path.relpath(path)} {digest.hexdigest()}")

    def _note_project(self, folder: Path) -> None:
        if folder in self.projects:
            return
        self.projects.append(folder)
        self._facts.add(str(folder))
        lists = [*folder.glob("*requirements*.txt"), *folder.glob("requirements/*.txt")]
        for path in (*(folder / name for name in _PROJECT_FILES), *lists):
            self._note_file(path)
        for parent, folders, names in os.walk(folder) if has_extensions(folder) else ():
            folders[:] = [name for name in folders if not is_passed_over(Path(parent, name))]
            for name in names:
                if name.endswith(SOURCES_OF_EXTENSIONS):
                    self._note_file(Path(parent, name))

    def _add_folder(self, folder: Path, extras: str) -> None:
        """Always editable: a copy would not follow the user's edits, nor those of --fix."""
        folder = folder.resolve()
        pyproject = folder / "pyproject.toml"
        if toml_of(pyproject).get("tool", {}).get("poetry", {}).get("package-mode") is False:
            return self._add_pyproject(pyproject)
        self._note_project(folder)
        self._facts.add(f"editable {folder}{extras}")
        self.later_words += ["--editable", f"./{os.path.relpath(folder)}{extras}"]

    def _skim(self, text: str, folder: Path) -> Iterator[bool]:
        """Yields for each local project."""
        for match in filter(None, map(_LOCAL.fullmatch, text.splitlines())):
            typed = os.path.expandvars(unquote(match["path"]) if match["url"] else match["path"])
            kind = (match["option"] or "").lstrip("-")[:1]
            path = folder / typed if kind in ("r", "c") else Path(typed)
            is_path = kind == "e" or match["url"] or typed.startswith(".") or "/" in typed
            if kind in ("r", "c"):
                yield from self._skim_file(path)
            elif is_path and _is_project(path):
                if match["marker"]:
                    self._note_project(path.resolve())
                else:
                    self._add_folder(path, match["extras"] or match["named"] or "")
                yield True
            elif typed.endswith(_ARCHIVE):
                self._note_file(path)

    def _skim_file(self, path: Path) -> Iterator[bool]:
        if os.path.isfile(path) and path.resolve() not in self._seen:
            self._seen.add(path.resolve())
            self.texts.append(text_of(path))
            above, undecoded, _ = self.texts[-1].partition("\N{REPLACEMENT CHARACTER}")
            if undecoded and undecoded.encode() not in path.read_bytes():
                line = above.count("\n") + 1
                raise BadRequirements(
                    f"{os.path.relpath(path)}:{line} is not UTF-8; save it as that"
                )
            self._note_file(path)
            yield from self._skim(self.texts[-1], path.parent)

    def _add_list(self, path: Path) -> None:
        if not os.path.isfile(path) or not os.access(path, os.R_OK):
            raise BadRequirements(f"cannot read {path}")
        self._seen.clear()
        words = self.later_words if list(self._skim_file(path)) else self.words
        words += ["--requirements", os.path.relpath(path)]

    def _add_line(self, line: str) -> None:
        self._facts.add(line)
        self.texts.append(line)
        self._seen.clear()
        if not list(self._skim(line, Path())):
            self.lines.append(line)
        elif ";" in line or line.startswith("-r"):
            self.later_lines.append(line)

    def _add_pyproject(self, path: Path) -> None:
        document, typed = toml_of(path), os.path.relpath(path)
        project = document.get("project", {})
        self._note_file(path)
        self.texts.append(text_of(path))
        for line in project_files.poetry_lines(path):
            self._add_line(line)
        for group in for_tests(document.get("dependency-groups", {})):
            self.words += ["--group", f"{typed}:{group}"]
        own = project_files.own_extras_in_groups(document)
        if own is not None:
            self.own_names.append(project["name"])
        if document.get("tool", {}).get("poetry"):
            return
        extras = [*for_tests(project.get("optional-dependencies", {})), *(own or [])]
        words = ["--requirements", typed, *(f"--extra={extra}" for extra in extras)]
        is_dynamic = {"dependencies", "optional-dependencies"} & {*project.get("dynamic", [])}
        if is_dynamic:
            self._note_project(path.parent.resolve())
            self.later_words += words
            dynamic = document.get("tool", {}).get("setuptools", {}).get("dynamic", {})
            self.extras += for_tests(dynamic.get("optional-dependencies", {}))
        elif project.get("dependencies") or extras:
            self.words += words

    def add(self, typed: str) -> None:
        if not typed.strip() or re.search(r"[\r\n]", typed):
            raise Refusal("--with takes a requirement, a requirements file or a project's folder")
        parts = re.fullmatch(r"(.*?)(\[[^][]*\])?", typed)
        assert parts
        path, extras = Path(parts[1]), parts[2] or ""
        is_path = not re.search(r"://|@|^-", typed) and ("/" in typed or typed.startswith("."))
        if _is_project(path):
            self._add_folder(path, extras)
        elif path.name in _PROJECT_FILES and os.path.isfile(path):
            self._add_project_file(path, extras)
        elif is_path and os.path.isdir(path):
            problem = "that folder has no pyproject.toml or setup.py"
            raise Refusal(f"--with {typed}: {problem}; name its requirements file instead")
        elif parts[1].endswith(_ARCHIVE) or "://" in typed:
            self._add_line(typed)
        elif is_path or typed.endswith(".txt") or os.path.isfile(typed):
            self._add_list(Path(typed))
        elif re.match(PADDLE, typed):
            raise Refusal(f"--with {typed}: Paddle itself is chosen with --paddle")
        else:
            self._add_line(typed)

    def _add_project_file(self, path: Path, extras: str) -> None:
        named = re.findall(r"[\w.-]+", extras)
        self._facts.add(f"{path.name}{extras}")
        if path.name == "setup.cfg":
            for line in project_files.setup_cfg_lines(path):
                self._add_line(line)
        elif path.name == "pyproject.toml":
            self._add_pyproject(path)
        else:
            self._note_project(path.parent.resolve())
            self.texts.append(text_of(path))
            self.later_words += ["--requirements", os.path.relpath(path)]
            self.extras += project_files.setup_py_extras(path)
        if named:
            self.later_words += ["-r", os.path.relpath(path), *(f"--extra={one}" for one in named)]


def read_wanted(withs: list[str]) -> Wanted:
    wanted = Wanted()
    for typed in withs:
        wanted.add(typed)
    return wanted
