"""The project's files as modules, so that a name can be followed from one into another."""

from __future__ import annotations

import ast
import functools
import os
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple, Optional, Union

from .._base.notebooks import DamagedNotebook, NotebookError
from .cells import Notebook, is_notebook, read_notebook
from .source import read_source

MAX_BYTES = 16 << 20
LIBRARIES = ("paddle", "numpy")
_MAX_STEPS = 12  # of aliases, which may form a circle

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]


class Unreadable(Exception):
    """With the line, and what is wrong."""


class Definition(NamedTuple):
    """A function or class of the project."""

    module: Module
    node: Function | ast.ClassDef


class _Import(NamedTuple):
    level: int
    dotted: str


# A string is a dotted name in one of the LIBRARIES.
Named = Optional[Union[str, Definition, "Module"]]
_Binding = Optional[Union[_Import, Definition, ast.expr]]


def _unconditional(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements of a module as if its `if` and `try` were not there."""
    for statement in body:
        if isinstance(statement, (ast.If, ast.Try)):
            handlers = [one.body for one in getattr(statement, "handlers", ())]
            for block in (statement.body, statement.orelse, *handlers):
                yield from _unconditional(block)
        else:
            yield statement


def imports_of(statement: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, _Import]]:
    for alias in statement.names:
        if isinstance(statement, ast.ImportFrom):
            dotted = ".".join(filter(None, [statement.module, alias.name]))
            yield alias.asname or alias.name, _Import(statement.level, dotted)
        else:
            package = alias.name.partition(".")[0]
            yield alias.asname or package, _Import(0, alias.name if alias.asname else package)


def _read(path: str) -> Notebook:
    try:
        return read_notebook(path) if is_notebook(path) else Notebook(read_source(path), [])
    except DamagedNotebook:
        raise
    except NotebookError:  # it has no Python
        return Notebook("", [])


class Module:
    def __init__(self, path: str) -> None:
        self.path = path
        try:
            if os.stat(path).st_size > MAX_BYTES:
                raise Unreadable(1, f"it is over the limit of {MAX_BYTES >> 20} MiB")
            self.source, self.faults = _read(path)
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                self.tree = ast.parse(self.source)
        except SyntaxError as error:
            raise Unreadable(error.lineno or 1, f"it does not parse: {error.msg}") from None
        except RecursionError:
            raise Unreadable(1, "its code is nested too deeply") from None
        except (OSError, ValueError, DamagedNotebook) as error:
            raise Unreadable(1, f"it cannot be read: {error}") from None
        self.lines = self.source.split("\n")
        self._bindings: dict[str, _Binding] = {}
        self._starred: list[_Import] = []
        self._named: dict[str, Named] = {}
        for statement in _unconditional(self.tree.body):
            self._note(statement)

    def _note(self, statement: ast.stmt) -> None:
        bound: list[tuple[str, _Binding]] = []
        if isinstance(statement, (ast.Import, ast.ImportFrom)):
            bound += imports_of(statement)
        elif isinstance(statement, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            bound.append((statement.name, Definition(self, statement)))
        elif isinstance(statement, ast.Assign):
            names = (one.id for one in statement.targets if isinstance(one, ast.Name))
            bound += ((name, statement.value) for name in names)
        for name, binding in bound:
            if name == "*" and isinstance(binding, _Import):
                self._starred.append(binding._replace(dotted=binding.dotted[:-2]))
            else:  # a name that is bound in two ways, as by a fallback, may be either
                is_new = self._bindings.get(name, binding) == binding
                self._bindings[name] = binding if is_new else None

    def _top_folders(self, level: int) -> Iterator[str]:
        folder = os.path.dirname(self.path)
        if level:
            yield os.path.normpath(os.path.join(folder, *[".."] * (level - 1)))
            return
        while folder != os.path.dirname(folder):
            yield from (folder, os.path.join(folder, "src"))
            folder = os.path.dirname(folder)

    def imported(self, wanted: _Import, steps: int = 0) -> Named:
        parts = wanted.dotted.split(".") if wanted.dotted else []
        if not wanted.level and parts[0] in LIBRARIES:
            return wanted.dotted
        for folder in self._top_folders(wanted.level):
            if wanted.level or _has_module(folder, parts[0]):
                holder = _module_at(os.path.join(folder, *parts[:-1])) if parts else None
                is_own = holder is self or (len(parts) == 1 and not wanted.level)
                found = holder.name(parts[-1], steps + 1) if holder and not is_own else None
                return found or _module_at(os.path.join(folder, *parts))
        return None

    def name(self, name: str, steps: int = 0) -> Named:
        """What a name at the top of this module stands for."""
        if name not in self._named and steps < _MAX_STEPS:
            self._named[name] = None  # for a circle of imports
            self._named[name] = self._look_up(name, steps)
        return self._named.get(name)

    def starred_name(self, name: str, steps: int = 0) -> Named:
        """One that `import *` has brought from another file of the project."""
        sources = (self.imported(one, steps) for one in self._starred)
        found = (one.name(name, steps + 1) for one in sources if isinstance(one, Module))
        return next(filter(None, found), None)

    def _look_up(self, name: str, steps: int) -> Named:
        if name not in self._bindings:
            return self.starred_name(name, steps)
        binding = self._bindings[name]
        if isinstance(binding, _Import):
            return self.imported(binding, steps)
        return self.resolve(binding, steps + 1) if isinstance(binding, ast.expr) else binding

    def member(self, name: str, steps: int = 0) -> Named:
        """As an attribute of the module, which may be a package."""
        folder, file = os.path.split(self.path)
        found = self.name(name, steps)
        return found or (_module_at(f"{folder}/{name}") if file == "__init__.py" else None)

    def resolve(self, node: ast.expr, steps: int = 0) -> Named:
        if isinstance(node, ast.Name):
            return self.name(node.id, steps)
        if not isinstance(node, ast.Attribute):
            return None
        owner = self.resolve(node.value, steps)
        if isinstance(owner, str):
            return f"{owner}.{node.attr}"
        return owner.member(node.attr, steps) if isinstance(owner, Module) else None


load = functools.cache(Module)
_is_file = functools.cache(os.path.isfile)


@functools.cache
def _has_module(folder: str, name: str) -> bool:
    return _is_file(f"{folder}/{name}.py") or os.path.isdir(f"{folder}/{name}")


def _module_at(stem: str) -> Module | None:
    for path in (f"{stem}/__init__.py", f"{stem}.py"):
        with suppress(Unreadable):
            if _is_file(path):
                return load(path)
    return None


def ancestry(kind: Definition, steps: int = 0) -> Iterator[str | Definition]:
    """A class, and then its bases as far as they are known."""
    yield kind
    for base in getattr(kind.node, "bases", ()) if steps < _MAX_STEPS else ():
        found = kind.module.resolve(base)
        if isinstance(found, str):
            yield found
        elif isinstance(found, Definition) and found != kind:
            yield from ancestry(found, steps + 1)
