"""Reads which modules a file imports before it does anything that they could notice."""

from __future__ import annotations

import ast
import importlib.util
import os
import re
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec, PathFinder
from typing import NamedTuple

from .._base.places import STANDARD_LIBRARY, is_installed, is_standard

_MAX_FILES = 16  # that one import may lead to, before it is taken as a whole
_IN_EVERY_SERVER = ("paddle", "numpy", "irmatrix")
_HARMLESS_CALL = re.compile(
    r"sys\.path\.(insert|append|extend)|os\.(path\.\w+|getcwd|getenv|environ\.get)|str|property"
    r"|(pathlib\.)?Path(\(.*\)\..*)?|pytest\.(fixture|param|mark\.\w+)|unittest\.skip\w*"
    r"|logging\.getLogger|(dataclasses\.)?(dataclass|field)|(typing\.)?TypeVar"
)
_HARMLESS_DECORATOR = re.compile(
    r"(pytest|unittest|functools|contextlib|dataclasses|abc|typing)\..*|\w+\.setter"
    r"|staticmethod|classmethod|property|dataclass|contextmanager|abstractmethod"
)
# pytest calls any other hook of a conftest.py before it imports the test file.
_LATE_HOOK = re.compile(
    r"pytest_(addoption|collection_modifyitems|generate_tests|runtest_\w+|\w*summary|sessionfinish)"
)


class Imported(NamedTuple):
    name: str
    origin: str
    is_own: bool  # the project's, not an installed one
    acts: bool  # the project's own, and it does more than import and define


class Unsafe(Exception):
    """Here the file does something that a later import could depend on."""


def _evaluated(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes that run at import, which leaves out the bodies of functions."""
    yield node
    for field, value in ast.iter_fields(node):
        if field != "body" or not isinstance(
            node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
        ):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    yield from _evaluated(child)


def _acts(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return not _HARMLESS_CALL.fullmatch(ast.unparse(node.func))
    if isinstance(node, (ast.Attribute, ast.Subscript)):
        return not isinstance(node.ctx, ast.Load)
    if isinstance(node, ast.Name):
        return node.id == "pytest_plugins"
    if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
        plain = (one for one in node.decorator_list if not isinstance(one, ast.Call))
        is_early_hook = node.name.startswith("pytest_") and not _LATE_HOOK.fullmatch(node.name)
        return is_early_hook or not all(
            _HARMLESS_DECORATOR.fullmatch(ast.unparse(one)) for one in plain
        )
    return isinstance(node, (ast.AugAssign, ast.With, ast.Raise, ast.Assert, ast.While))


def _statements(path: str, head_only: bool) -> list[ast.stmt]:
    try:
        with open(path, "rb") as file:
            text = file.read()
        if head_only:
            text = re.split(rb"\n(?:class |def |@)", text, maxsplit=1)[0]
        return ast.parse(text).body
    except (OSError, SyntaxError, ValueError, RecursionError) as error:
        raise Unsafe from error


def _origin(spec: ModuleSpec) -> str:
    return spec.origin or next(iter(spec.submodule_search_locations or ()), "")


class Prologues:
    """For the files that have one import path."""

    def __init__(self, paths: list[str]) -> None:
        self.harmless: set[str] = set()  # the project's files that only import and define
        self._paths = paths
        self._specs: dict[str, ModuleSpec | None] = {}
        self._expanded: dict[str, list[Imported] | None] = {}
        self._budget = 0

    def _find(self, name: str) -> ModuleSpec | None:
        """Without importing the packages above it."""
        if name not in self._specs:
            parent = name.rpartition(".")[0]
            above = self._find(parent) if parent else None
            folders = [*(above.submodule_search_locations or ())] if above else []
            if parent:
                spec = PathFinder.find_spec(name.rpartition(".")[2], folders)
            elif name in sys.builtin_module_names or name in sys.modules:
                spec = ModuleSpec(name, None, origin=STANDARD_LIBRARY)
            else:
                spec = PathFinder.find_spec(
                    name, self._paths + sys.path
                ) or importlib.util.find_spec(name)
            self._specs[name] = spec
        return self._specs[name]

    def _inside(self, name: str, origin: str) -> list[Imported] | None:
        """What one of the project's modules imports, or None if it acts."""
        if origin not in self._expanded:
            self._expanded[origin] = []  # for imports that go in a circle
            self._budget -= 1
            package = name if origin.endswith("/__init__.py") else name.rpartition(".")[0]
            try:
                if self._budget < 0:
                    raise Unsafe
                found = [] if os.path.isdir(origin) else [*self._walk(origin, package, False)]
                self._expanded[origin] = list(dict.fromkeys(found))
                self.harmless.add(os.path.realpath(origin))
            except Unsafe:
                self._expanded[origin] = None
        return self._expanded[origin]

    def _import(self, dotted: str, is_optional: bool = False) -> Iterator[Imported]:
        parts = dotted.split(".")
        for name in (".".join(parts[:end]) for end in range(1, len(parts) + 1)):
            spec = None if parts[0] in _IN_EVERY_SERVER else self._find(name)
            if (
                spec is None
                and name == parts[0]
                and name not in _IN_EVERY_SERVER
                and not is_optional
            ):
                raise Unsafe
            origin = _origin(spec) if spec else ""
            if origin in ("", "frozen", "built-in") or is_standard(origin):
                return
            inside = [] if is_installed(origin) else self._inside(name, origin)
            yield from inside or ()
            yield Imported(name, os.path.realpath(origin), not is_installed(origin), inside is None)

    def _imports_of(self, node: ast.AST, package: str) -> Iterator[Imported]:
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from self._import(alias.name)
        elif isinstance(node, ast.ImportFrom):
            if node.level and not package:
                raise Unsafe
            base = package.rsplit(".", node.level - 1)[0] if node.level else ""
            module = ".".join(filter(None, [base, node.module]))
            yield from self._import(module)
            for alias in node.names:
                yield from self._import(f"{module}.{alias.name}", is_optional=True)

    def _walk(self, path: str, package: str | None, head_only: bool) -> Iterator[Imported]:
        """`package` is None for a file that is run rather than imported."""
        for statement in _statements(path, head_only):
            if (
                isinstance(statement, ast.If)
                and re.search("__main__|TYPE_CHECKING", ast.unparse(statement.test))
                and not statement.orelse
            ):
                continue
            self._budget = self._budget if package is not None else _MAX_FILES
            for node in _evaluated(statement):
                imported = [*self._imports_of(node, package or "")]
                if _acts(node) or (imported and node is not statement):  # it may not be reached
                    raise Unsafe
                yield from imported

    def of(self, path: str, before: list[str]) -> list[Imported]:
        """`before` has the files that run first, such as each conftest.py."""
        found: list[Imported] = []
        try:
            for file in [*before, path]:
                self.harmless.update([os.path.realpath(file)] if file != path else [])
                found.extend(self._walk(file, None, head_only=file == path))
        except Unsafe:
            pass
        return list(dict.fromkeys(found))
