"""What runs before a file's first statement that could notice an import which came early."""

from __future__ import annotations

import ast
import os
import re
import sys
from importlib.util import resolve_name
from pathlib import Path

from ..._base.protocol import Request
from ..loaders.importing import top_package
from ..loaders.source import read_source

_PLAIN_MODULES = ("os", "sys", "pathlib")
_PLAIN_CALLS = {
    *("abspath", "realpath", "normpath", "dirname", "join", "split", "getcwd", "Path", "resolve"),
    *("absolute", "str", "insert", "append", "extend", "get", "getenv", "setdefault"),
}
_ALIKE = (
    *("kind", "arguments", "start", "static", "values", "root"),
    *("pytest_configured", "pytest_arguments"),
)
_OF_PYTEST = (
    *("conftest.py", "pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml"),
    *("pyproject.toml", "tox.ini", "setup.cfg", "setup.py"),
)


def _is_plain(node: ast.AST, known: set[str]) -> bool:
    """Whether it only works out a path, or sets the import path or a variable."""
    if isinstance(node, ast.Name):
        return node.id in known or isinstance(node.ctx, ast.Store)
    if isinstance(node, ast.Call):
        return ast.unparse(node.func).rpartition(".")[2] in _PLAIN_CALLS
    if isinstance(node, (ast.Attribute, ast.Subscript)):
        if not isinstance(node.ctx, ast.Load):
            return ast.unparse(node).startswith("os.environ[")
        return ast.unparse(node.value) != "sys" or ast.unparse(node) == "sys.path"
    return isinstance(node, (ast.Expr, ast.Assign, ast.If)) or not isinstance(node, ast.stmt)


def _with_parents(name: str) -> list[str]:
    return [name.rsplit(".", cut)[0] for cut in range(name.count("."), -1, -1)]


def _has_code(path: Path) -> bool:
    return not re.fullmatch(rb'(\s|#.*|"""[^"]*""")*', path.read_bytes())


class Prologue:
    def __init__(self, request: Request, loader: str) -> None:
        self.file = Path(request["file"])
        self.statements: list[tuple[ast.stmt, list[str]]] = []  # each with what it may import
        top = top_package(self.file)
        self._base = top.parent if top else self.file.parent
        self._package = ".".join(self.file.parent.relative_to(self._base).parts)
        source = read_source(self.file)
        self._read(source.body)
        imported = [name for _, names in self.statements for name in names]
        packages = _with_parents(self._package) if top and loader == "pytest" else []
        inits = {name: self._base.joinpath(*name.split("."), "__init__.py") for name in packages}
        self.empty = {name for name in packages if not _has_code(inits[name])}
        # Each folder would otherwise begin a group of its own, before the imports that cost.
        while len(packages) > 1 and packages[-1] in self.empty - set(imported):
            packages.pop()
        self._packages = packages
        self.names = list(dict.fromkeys(packages + imported))

        # What else has an effect before the file's first line.
        folders = self.file.parents if loader == "pytest" else ()
        paths = [f"{folder}/{name}" for folder in folders for name in _OF_PYTEST]
        self.settings = list(filter(os.path.exists, paths))
        has_own_start = loader == "script" or (loader != "pytest" and source.has_relative_import())
        places = [self.file.parent, request["cwd"]] if has_own_start else [top]
        alike = [request.get(key) for key in _ALIKE]
        self.context = repr([loader, alike, request["paths"][1:], self.settings, places])

    def _read(self, body: list[ast.stmt]) -> None:
        known = {"__file__", "str"}
        for node in body:
            names: list[str] = []
            if isinstance(node, ast.Import):
                names = [name for alias in node.names for name in _with_parents(alias.name)]
            elif isinstance(node, ast.ImportFrom):
                if node.level > len(self._package and self._package.split(".")):
                    return
                module = resolve_name("." * node.level + (node.module or ""), self._package)
                names = _with_parents(module) + [f"{module}.{alias.name}" for alias in node.names]
            elif all(_is_plain(one, known) for one in ast.walk(node)):
                known |= {one.id for one in ast.walk(node) if isinstance(one, ast.Name)}
            else:
                return
            for alias in getattr(node, "names", ()):
                origin = names[0] if isinstance(node, ast.ImportFrom) else alias.name
                is_plain = origin.partition(".")[0] in _PLAIN_MODULES
                bound = alias.asname or alias.name.partition(".")[0]
                known = known | {bound} if is_plain else known - {bound}
            self.statements.append((node, names))

    def run(self, wanted: set[str], import_mode: str) -> None:
        """Leaves out the imports that are not wanted. `import_mode` is pytest's, or empty."""
        if import_mode == "prepend" and sys.path[0] != str(self._base):
            sys.path.insert(0, str(self._base))
        elif import_mode == "append" and str(self._base) not in sys.path:
            sys.path.append(str(self._base))
        elif import_mode == "importlib" and set(self._packages) - self.empty:
            return  # pytest runs those packages without an import, so no hook would see it
        for name in self._packages:
            if name in wanted and import_mode != "importlib":
                __import__(name)
        namespace = {"__file__": str(self.file), "__package__": self._package, "__name__": ""}
        for node, names in self.statements:
            if not names or {*wanted, *_PLAIN_MODULES}.intersection(names):
                exec(compile(ast.Module([node], []), "<prologue>", "exec"), namespace)
