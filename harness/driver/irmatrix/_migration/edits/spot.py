"""What the `edit` of a cause is written against: the source around one finding."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from ..._base.versions import release
from ..finding import Versions
from ..source import Span
from . import templates
from .splices import Edit, Splice, joined
from .syntax import Syntax

Node = TypeVar("Node", bound=ast.AST)


class Spot:
    def __init__(self, syntax: Syntax, span: Span, error: str, versions: Versions) -> None:
        self.syntax, self.span, self.error = syntax, span, error
        old, new = release(versions.old or "0.1"), release(versions.new)
        first = str(new[0]) if old[0] < new[0] else f"{new[0]}.{new[1]}"
        # Templates for tests of the version.
        self.is_new = f'{{paddle.__version__}} >= "{first}"'
        self.is_old = f'{{paddle.__version__}} < "{first}"'

    def nodes(self, kind: type[Node]) -> list[Node]:
        """Those that are the finding's span or lie within it."""
        return [node for node in self.syntax.at(self.span) if isinstance(node, kind)]

    def attributes(self, *names: str) -> list[ast.Attribute]:
        return [node for node in self.nodes(ast.Attribute) if node.attr in names]

    def around(self, kind: type[Node]) -> list[Node]:
        """All in the file: first those before the span in its function, the nearest first."""
        syntax, line = self.syntax, self.span.line
        scopes = {syntax.scope_of(node) for node in syntax.at(self.span)[:1]}

        def distance(node: Any) -> tuple[bool, bool, int]:
            is_elsewhere = syntax.scope_of(node) not in scopes
            return is_elsewhere, node.lineno > self.span.end_line, abs(node.lineno - line)

        return sorted((node for node in syntax.nodes if isinstance(node, kind)), key=distance)

    def calls(self, name: str, nodes: Sequence[ast.Call] | None = None) -> Iterator[ast.Call]:
        """Of a function or method whose name ends so, under any alias."""
        for call in self.nodes(ast.Call) if nodes is None else nodes:
            dotted = self.syntax.resolve(call.func) or ast.unparse(call.func)
            if dotted.rpartition(".")[2] == name:
                yield call

    def replace(self, node: ast.expr, template: str, **operands: ast.expr | str) -> Edit:
        return templates.replace(self.syntax, node, template, operands)

    def append(self, node: ast.expr, template: str) -> Edit:
        """Text after the node that is no part of it, such as a further item."""
        text, imports = templates.fill(self.syntax, node, template, {})
        return joined(imports, [Splice(self.syntax.end(node), self.syntax.end(node), text)])

    def _indent_of(self, statement: ast.stmt) -> str | None:
        """None unless the statement has its lines to itself."""
        (line, column), (last, end) = self.syntax.start(statement), self.syntax.end(statement)
        indent, rest = self.syntax.lines[line - 1][:column], self.syntax.lines[last - 1][end:]
        is_alone = not indent.strip() and not rest.partition("#")[0].strip()
        return indent if is_alone else None

    def insert_before(self, node: ast.AST, template: str, **operands: ast.expr | str) -> Edit:
        """Puts whole lines before the statement that holds the node."""
        statement = self.syntax.statement_of(node)
        indent = self._indent_of(statement)
        text, imports = templates.fill(self.syntax, statement, template, operands)
        if indent is None or hasattr(statement, "body"):
            return None
        start = (statement.lineno, 0)
        lines = (indent + line.replace("\t", self._step()) + "\n" for line in text.split("\n"))
        return joined(imports, [Splice(start, start, "".join(lines))])

    def _step(self) -> str:
        """The file's own indentation."""
        bodies = (getattr(one, "body", None) for one in self.syntax.module.body)
        firsts = (self._indent_of(body[0]) for body in bodies if isinstance(body, list))
        return next(filter(None, firsts), "    ")

    def nest(self, node: ast.AST, heading: str, **operands: ast.expr | str) -> Edit:
        """Puts the node's statement below these lines, such as an `if`. A tab indents."""
        statement = self.syntax.statement_of(node)
        texts = (
            one for one in ast.walk(statement) if isinstance(one, (ast.Constant, ast.JoinedStr))
        )
        if any(one.lineno != one.end_lineno for one in texts):
            return None
        lines = range(statement.lineno, statement.end_lineno + 1)
        indents = [
            Splice((line, 0), (line, 0), self._step(), 1)
            for line in lines
            if self.syntax.lines[line - 1].strip()
        ]
        return joined(self.insert_before(node, heading, **operands), indents)

    def delete(self, *statements: ast.stmt) -> Edit:
        """Their comments stay, and a block that would be empty keeps a `pass`."""
        found = []
        for statement in statements:
            start, end = self.syntax.start(statement), self.syntax.end(statement)
            parent = self.syntax.parent(statement)
            blocks = (getattr(parent, name, []) for name in ("body", "orelse", "finalbody"))
            block = next(block for block in blocks if statement in block)
            rest = self.syntax.lines[end[0] - 1][end[1] :]
            if self._indent_of(statement) is None or "#" in self.syntax.text(statement):
                return None
            if statement is block[-1] and set(block) <= set(statements):
                found.append(Splice(start, end, "pass"))
            elif rest.strip():
                found.append(Splice(start, (end[0], end[1] + rest.index("#")), ""))
            else:
                found.append(Splice((start[0], 0), (end[0] + 1, 0), ""))
        return found
