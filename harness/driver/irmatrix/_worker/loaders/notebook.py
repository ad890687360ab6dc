"""Runs a notebook's code cells, in order, as one case."""

from __future__ import annotations
import __future__

import ast
import asyncio
import inspect
import linecache
import os
import re
import sys
from collections.abc import Callable
from importlib.util import find_spec
from types import ModuleType

from ..._base.notebooks import IPYTHON_APART, Cell, NotebookError, read_cells
from ..._base.protocol import Request
from ..outcome import Outcome, from_exception
from ..reporter import Reporter
from ..steps.failures import Failures
from .script import new_main_module

_MAGIC = re.compile(r"^\s*([%!?]|[\w, ]+=\s*[%!])|\?\s*$", re.MULTILINE)


def _display_last_value(module: ast.Module) -> None:
    """Jupyter asks for its repr, and so its numbers leave Paddle."""
    last = module.body[-1] if module.body else None
    if isinstance(last, ast.Expr):
        shown = ast.copy_location(ast.FormattedValue(last.value, ord("r"), None), last.value)
        last.value = ast.copy_location(ast.JoinedStr([shown]), last.value)


class _PlainKernel:
    """For an interpreter without IPython."""

    def __init__(self, path: str, module: ModuleType, displays: bool) -> None:
        self._path = path
        self._displays = displays
        self._module = module
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self._loop = asyncio.new_event_loop()
        vars(module)["display"] = lambda *values, **options: print(*values)

    def _parse(self, cell: Cell) -> ast.Module:
        try:
            return ast.parse("\n" * (cell.line - 1) + cell.source, self._path)
        except SyntaxError:
            if not _MAGIC.search(cell.source):
                raise
        cure = "install it, as with --with ipython"
        raise NotebookError(f"cell {cell.number} uses a magic, which needs IPython; {cure}")

    def execute(self, cell: Cell) -> None:
        module = self._parse(cell)
        if self._displays and not cell.source.rstrip().endswith(";"):
            _display_last_value(module)
        code = compile(module, self._path, "exec", self._flags, dont_inherit=True)
        self._flags |= code.co_flags & __future__.annotations.compiler_flag
        awaited = eval(code, vars(self._module))
        if inspect.iscoroutine(awaited):
            self._loop.run_until_complete(awaited)


def _start_kernel(path: str, failures: Failures, displays: bool) -> Callable[[Cell], None]:
    sys.path.insert(0, "")  # as in Jupyter, imports follow a change of the working directory
    sys.path.append(os.path.join(sys.prefix, IPYTHON_APART))
    if not find_spec("IPython"):
        return _PlainKernel(path, new_main_module(), displays).execute
    from .ipython_kernel import Kernel

    return Kernel(path, new_main_module(), failures).execute


def _execute(path: str, failures: Failures, displays: bool) -> Outcome:
    cells = read_cells(path)
    execute = _start_kernel(path, failures, displays)
    # Tracebacks and to_static read the cells from here, in place of the file's JSON.
    lines: list[str] = []
    linecache.cache[path] = (0, None, lines, path)
    for cell in cells:
        lines += ["\n"] * (cell.line - 1 - len(lines))
        lines += [line + "\n" for line in cell.source.split("\n")]
        try:
            execute(cell)
        except NotebookError:
            raise
        except BaseException as error:
            if isinstance(error, SyntaxError) and error.filename == path:
                error.text = linecache.getline(path, error.lineno or 0)
            outcome = from_exception("fail", error, f"in cell {cell.number}")
            if "raises-exception" not in cell.tags:
                return outcome
            failures.add(f"cell {cell.number}", outcome)
    return Outcome("pass")


def run(request: Request, reporter: Reporter) -> None:
    if reporter.begin_only_case("notebook"):
        assert reporter.witness.step
        try:
            failures = reporter.witness.step.failures
            reporter.report(_execute(reporter.file, failures, displays="values" in request))
        except NotebookError as refusal:
            reporter.report(Outcome("error", str(refusal)))
