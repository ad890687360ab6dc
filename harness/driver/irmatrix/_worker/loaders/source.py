"""What a test file's source shows without running it."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ..._base.protocol import (
    Case,
)
from .. import tracing

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def _is_main_guard(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'"


def _at_import(node: ast.AST) -> Iterator[ast.stmt]:
    """The statements of the module's own scope, also those under if, try and with."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.expr) or _is_main_guard(child):
            continue
        if isinstance(child, ast.stmt):
            yield child
        if not isinstance(child, (*_FUNCTIONS, ast.ClassDef)):
            yield from _at_import(child)


def _imports_pytest(node: ast.stmt) -> bool:
    if isinstance(node, ast.ImportFrom):
        return not node.level and (node.module or "").partition(".")[0] == "pytest"
    return isinstance(node, ast.Import) and any(alias.name == "pytest" for alias in node.names)


def _test_functions(body: list[ast.stmt]) -> dict[str, int]:
    functions = [node for node in body if isinstance(node, _FUNCTIONS)]
    return {node.name: node.lineno for node in functions if node.name.startswith("test")}


class Source:
    """A file that is not Python, or does not parse, shows nothing. Importing it will say why."""

    def __init__(self, path: Path) -> None:
        try:
            with tracing.paused():  # it counts for its own cells anyway, and must not for a group
                self._text = path.read_bytes()
            self._module = ast.parse(self._text)
            self.readable = True
        except (SyntaxError, ValueError, OSError, RecursionError):
            self._text, self._module, self.readable = b"", ast.Module([], []), False
        self.body = self._module.body
        self._statements = list(_at_import(self._module))
        self._used: set[str] | None = None

    def requires_pytest(self) -> bool:
        return any(map(_imports_pytest, self._module.body))

    def may_use_pytest(self) -> bool:
        return any(map(_imports_pytest, self._statements))

    def has_relative_import(self) -> bool:
        nodes = ast.walk(self._module) if b"from ." in self._text else self._statements
        return any(isinstance(node, ast.ImportFrom) and node.level for node in nodes)

    def has_load_tests(self) -> bool:
        names = []
        for node in self._statements:
            if isinstance(node, _FUNCTIONS):
                names.append(node.name)
            elif isinstance(node, ast.ImportFrom):
                names += [alias.asname or alias.name for alias in node.names]
            elif isinstance(node, ast.Assign):
                names += [target.id for target in node.targets if isinstance(target, ast.Name)]
        return "load_tests" in names

    def uses(self, name: str) -> bool:
        """Whether the file itself calls, extends or passes on this name, other than as a script."""
        if self._used is None:
            body = (node for node in self._module.body if not _is_main_guard(node))
            nodes = (node for statement in body for node in ast.walk(statement))
            self._used = {node.id for node in nodes if isinstance(node, ast.Name)}
        return name in self._used

    def pytest_only_case(self) -> str | None:
        """A test function or plain class, which unittest would pass over."""
        for node in self._statements:
            if isinstance(node, _FUNCTIONS):
                is_case = node.name.startswith("test")
            elif isinstance(node, ast.ClassDef):
                is_plain = all(ast.unparse(base) == "object" for base in node.bases)
                is_case = (
                    is_plain and node.name.startswith("Test") and any(_test_functions(node.body))
                )
            else:
                continue
            if is_case and not self.uses(node.name):
                return node.name
        return None

    def cases(self) -> list[Case]:
        """The cases that are written out in the file."""
        functions = _test_functions(self._module.body).items()
        cases: list[Case] = [
            {"name": name, "line": line} for name, line in functions if not self.uses(name)
        ]
        methods: dict[str, dict[str, int]] = {}
        for node in self._module.body:
            if not isinstance(node, ast.ClassDef):
                continue
            found: dict[str, int] = {}
            for base in node.bases:
                found.update(methods.get(ast.unparse(base), {}))
            methods[node.name] = {**found, **_test_functions(node.body)}
            if node.bases or node.name.startswith("Test"):
                cases += [
                    {"name": f"{node.name}.{name}", "group": node.name, "line": line}
                    for name, line in methods[node.name].items()
                ]
        return cases


read_source = cache(Source)
