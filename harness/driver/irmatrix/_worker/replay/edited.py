"""A sample's script with an edit of the project's made in it too."""

from __future__ import annotations

import ast
import functools
from contextlib import suppress

from ..._base.notebooks import NotebookError
from ..._migration.edits import splices
from ..._migration.edits.rewrite import Rewrite, splices_for
from ..._migration.edits.syntax import Syntax
from ..._migration.source import read_source, span_at
from .recording import Place, Sample

_FORMS = ("astype", "cast", "reshape", "flatten", "squeeze", "unsqueeze", "detach")


@functools.cache
def syntax_of(path: str) -> Syntax | None:
    with suppress(OSError, SyntaxError, ValueError, RecursionError, NotebookError):
        return Syntax(read_source(path))
    return None


def _line_at(sample: Sample, place: Place) -> int | None:
    if sample["place"] == place and sample["is_indirect"]:
        return None
    lines = [use.line for use in sample["uses"] if use.place == place]
    is_call = sample["place"] == place and sample["lines"][-1].startswith("y = ")
    return lines[-1] if lines else len(sample["lines"]) - 1 if is_call else None


def rewritten(sample: Sample, place: Place, rewrite: Rewrite) -> Sample | None:
    number = _line_at(sample, place)
    if number is None:
        return None
    syntax = Syntax(f"import paddle\n{sample['lines'][number]}")
    edit = splices_for(syntax, getattr(syntax.module.body[-1], "value", None), rewrite)
    if not edit:
        return None
    lines = list(sample["lines"])
    lines[number] = splices.apply(syntax.lines[1:], edit, first=2)
    return {**sample, "lines": lines}


def with_own_cast(sample: Sample) -> Sample | None:
    """With the method that the project at once calls on the result, to cast, shape or detach it."""
    syntax = syntax_of(sample["place"][0])
    span = span_at(sample["place"][0], sample["place"][1:])
    nodes = syntax.at(span) if syntax and span.column else []
    method = syntax and nodes and syntax.parent(nodes[0])
    call = syntax and isinstance(method, ast.Attribute) and syntax.parent(method)
    if not syntax or not isinstance(call, ast.Call) or getattr(method, "attr", "") not in _FORMS:
        return None
    arguments = []
    for argument in (*call.args, *(keyword.value for keyword in call.keywords)):
        dotted = syntax.resolve(argument) or ""
        try:
            arguments.append(
                dotted if dotted.startswith("paddle.") else repr(ast.literal_eval(argument))
            )
        except ValueError:
            return None
    template = f"{{it}}.{getattr(method, 'attr', '')}({', '.join(arguments)})"
    return rewritten(sample, sample["place"], Rewrite({"it": template}))
