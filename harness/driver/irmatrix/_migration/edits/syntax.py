"""A file's syntax tree, with places in characters and the names by which it knows its modules."""

from __future__ import annotations

import ast
import functools
import re
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..source import Span

Point = tuple[int, int]  # a line from 1, and the characters before it on that line

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.Module)


class Import(NamedTuple):
    local: str
    dotted: str
    statement: ast.stmt


class Syntax:
    def __init__(self, code: str) -> None:
        self.lines = code.split("\n")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            self.module = ast.parse(code)
        self.nodes: list[Any] = [one for one in ast.walk(self.module) if hasattr(one, "lineno")]
        self._parents = {
            child: node for node in ast.walk(self.module) for child in ast.iter_child_nodes(node)
        }

    def parent(self, node: ast.AST) -> Any:
        return self._parents.get(node)

    def ancestors(self, node: ast.AST) -> Iterator[Any]:
        while node := self.parent(node):
            yield node

    def statement_of(self, node: ast.AST) -> Any:
        return next(one for one in (node, *self.ancestors(node)) if isinstance(one, ast.stmt))

    def scope_of(self, node: ast.AST) -> Any:
        return next(one for one in self.ancestors(node) if isinstance(one, _SCOPES))

    def _point(self, line: int, offset: int) -> Point:
        before = self.lines[line - 1].encode(errors="surrogatepass")[:offset]
        return line, len(before.decode(errors="replace"))

    def start(self, node: Any) -> Point:
        return self._point(node.lineno, node.col_offset)

    def end(self, node: Any) -> Point:
        return self._point(node.end_lineno, node.end_col_offset)

    def between(self, start: Point, end: Point) -> str:
        lines = self.lines[start[0] - 1 : end[0]]
        lines[-1] = lines[-1][: end[1]]
        return "\n".join(lines)[start[1] :]

    def text(self, node: ast.AST) -> str:
        return self.between(self.start(node), self.end(node))

    def is_where_it_says(self, node: ast.expr) -> bool:
        """Before Python 3.12, the places within an f-string of several lines are wrong."""
        try:
            return ast.dump(ast.parse(f"({self.text(node)})", mode="eval").body) == ast.dump(node)
        except (SyntaxError, ValueError, IndexError):
            return False

    def _neighbour(self, point: Point, step: int) -> tuple[str, Point]:
        """The first character before or after the point that is no space, and the point past it."""
        line, column = point
        while 1 <= line <= len(self.lines):
            text = self.lines[line - 1]
            rest = text[column:] if step > 0 else text[:column][::-1]
            if "#" in text[:column] and step < 0 and line != point[0]:
                break
            if rest.strip():
                skipped = len(rest) - len(rest.lstrip()) + 1
                return rest.lstrip()[0], (line, column + step * skipped)
            line += step
            column = 0 if step > 0 else len("".join(self.lines[line - 1 : line]))
        return "", point

    def with_parentheses(self, node: ast.expr) -> tuple[Point, Point] | None:
        """Its extent with the parentheses that the source puts around it, if there are any."""
        parent = self.parent(node)
        if isinstance(parent, (ast.Call, ast.ClassDef)) and node is not getattr(
            parent, "func", None
        ):
            return None
        before, start = self._neighbour(self.start(node), -1)
        after, end = self._neighbour(self.end(node), 1)
        return (start, end) if (before, after) == ("(", ")") else None

    def at(self, span: Span) -> list[Any]:
        """The nodes that are the span, and then those within it, outermost first."""
        if not span.column or not span.end_column:
            return [one for one in self.nodes if span.line <= one.lineno <= span.end_line]
        start, end = (span.line, span.column - 1), (span.end_line, span.end_column - 1)
        near = [one for one in self.nodes if span.line <= one.end_lineno <= span.end_line]
        # Python begins a method's call at its name, if that is on a later line than its object.
        exact = [
            one
            for one in near
            if self.end(one) == end
            and (self.start(one) == start or _name_line(one) == span.line > one.lineno)
        ]
        inside = [one for one in near if start <= self.start(one) and self.end(one) <= end]
        return list(dict.fromkeys([*exact, *inside]))

    @functools.cached_property
    def imports(self) -> list[Import]:
        found = []
        for node in self.nodes:
            for alias in node.names if isinstance(node, (ast.Import, ast.ImportFrom)) else ():
                if isinstance(node, ast.ImportFrom):
                    dotted = f"{'.' * node.level}{node.module or ''}.{alias.name}"
                else:
                    dotted = alias.name if alias.asname else alias.name.partition(".")[0]
                found.append(Import(alias.asname or alias.name.partition(".")[0], dotted, node))
        return found

    def _binds_otherwise(self, name: str, node: ast.AST) -> bool:
        scopes = set(self.ancestors(node))
        return any(self.scope_of(one) in scopes for one in self._bindings.get(name, ()))

    @functools.cached_property
    def _bindings(self) -> dict[str, list[ast.AST]]:
        found: dict[str, list[ast.AST]] = {}
        for node in self.nodes:
            if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
                found.setdefault(node.id, []).append(node)
            elif isinstance(node, ast.arg):
                found.setdefault(node.arg, []).append(node)
            elif isinstance(node, (ast.FunctionDef, ast.ClassDef)):
                if not isinstance(self.parent(node), ast.ClassDef):
                    found.setdefault(node.name, []).append(node)
        return found

    def is_free(self, name: str, node: ast.AST) -> bool:
        is_imported = any(one.local == name for one in self.imports)
        return not is_imported and not self._binds_otherwise(name, node)

    def imports_for(self, node: Any) -> list[Import]:
        """Those that have run when the node does."""
        scopes = set(self.ancestors(node))
        own = self.scope_of(node)
        return [
            one
            for one in self.imports
            if self.scope_of(one.statement) in scopes
            and (self.scope_of(one.statement) is not own or one.statement.lineno < node.lineno)
            and not self._is_only_for_types(one.statement)
            and not self._binds_otherwise(one.local, node)
        ]

    def _is_only_for_types(self, statement: ast.stmt) -> bool:
        tests = (one.test for one in self.ancestors(statement) if isinstance(one, ast.If))
        return any("TYPE_CHECKING" in ast.unparse(test) for test in tests)

    def resolve(self, node: ast.expr) -> str | None:
        """The dotted name of something that was imported."""
        if isinstance(node, ast.Attribute):
            owner = self.resolve(node.value)
            return owner and f"{owner}.{node.attr}"
        local = getattr(node, "id", None)
        return next((one.dotted for one in self.imports if one.local == local), None)

    def quote_for(self, node: ast.AST) -> str | None:
        """The file's usual one, unless an f-string around the node uses it. None if both do."""
        texts = (self.text(one) for one in self.ancestors(node) if isinstance(one, ast.JoinedStr))
        taken = {re.sub(r"^\w*", "", text)[:1] for text in texts}
        source = "\n".join(self.lines).replace('"""', "")
        order = "'\"" if source.count("'") > source.count('"') else "\"'"
        return next((quote for quote in order if quote not in taken), None)


def _name_line(node: Any) -> int:
    callee = getattr(node, "func", node)
    return callee.end_lineno or 0 if isinstance(callee, ast.Attribute) else 0
