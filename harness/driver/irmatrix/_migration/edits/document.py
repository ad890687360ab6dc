"""A Python file or a notebook as it is on the disk, and its bytes once it has been edited."""

from __future__ import annotations

import io
import json
import re
import tokenize
from collections.abc import Iterator
from pathlib import Path

from ..._base.notebooks import read_cells
from ..source import read_source
from . import splices
from .splices import Splice
from .syntax import Syntax

_LINES = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_JSON_TOKENS = re.compile(r'"(?:[^"\\]|\\.)*"|[][{}:,]')


def _source_values(text: str) -> Iterator[list[re.Match[str]]]:
    """The tokens of each cell's source."""
    path: list[str] = []  # the keys that lead here, with "" for an array
    value: list[re.Match[str]] = []
    previous = ""
    for match in _JSON_TOKENS.finditer(text):
        token = match[0]
        is_source = path[:3] == ['"cells"', "", '"source"']
        if is_source and len(path) == 3 and token in ",}":
            yield value
            value, path[-1] = [], "?"
        elif is_source:
            value.append(match)
        if token in "[{":
            path.append("?" if token == "{" else "")
        elif token in "]}":
            path.pop()
        elif token == ":":
            path[-1] = previous
        previous = token


def _cell_value(text: str, tokens: list[re.Match[str]], source: str) -> str:
    """The lines that stay keep their bytes."""
    spelled = {json.loads(one[0]): one[0] for one in tokens if one[0][0] == '"'}
    is_ascii = text.isascii()
    if len(tokens) == 1:
        return json.dumps(source, ensure_ascii=is_ascii)
    lines = re.findall(r".*\n|.+", source)
    items = [spelled.get(line) or json.dumps(line, ensure_ascii=is_ascii) for line in lines]
    opening = text[tokens[0].start() : tokens[1].start()]
    closing = text[tokens[-2].end() : tokens[-1].end()]
    between = text[tokens[1].end() : tokens[3].start()] if len(tokens) > 3 else f",{opening[1:]}"
    return opening + between.join(items) + closing


class Document:
    def __init__(self, path: str) -> None:
        """Raises OSError, SyntaxError or ValueError if it cannot be edited."""
        self.path, self.content = path, Path(path).read_bytes()
        self.syntax = Syntax(read_source(path))
        self._is_notebook = path.lower().endswith(".ipynb")
        self._encoding = tokenize.detect_encoding(io.BytesIO(self.content).readline)[0]
        self._text = self.content.decode(self._encoding)
        if self._text.encode(self._encoding) != self.content:
            raise ValueError(f"its bytes would change in its encoding, {self._encoding}")

    def _edited_notebook(self, wanted: list[Splice]) -> str:
        text, values = self._text, list(_source_values(self._text))
        for cell in reversed(read_cells(self.path)):
            lines = [line + "\n" for line in cell.source.split("\n")]
            own = [one for one in wanted if 0 <= one.start[0] - cell.line < len(lines)]
            if own:
                tokens = values[cell.number - 1]
                source = splices.apply(lines, own, first=cell.line).removesuffix("\n")
                value = _cell_value(self._text, tokens, source)
                text = text[: tokens[0].start()] + value + text[tokens[-1].end() :]
        return text

    def edited(self, wanted: list[Splice]) -> bytes:
        if self._is_notebook:
            return self._edited_notebook(wanted).encode(self._encoding)
        ending = re.search(r"\r\n?|\n", self._text)
        lines = [*_LINES.findall(self._text), ""]
        return splices.apply(lines, wanted, ending[0] if ending else "\n").encode(self._encoding)

    def code_with(self, wanted: list[Splice]) -> str:
        return splices.apply([line + "\n" for line in self.syntax.lines], wanted)[:-1]
