"""Runs a notebook's code cells, in order, as one case."""

from __future__ import annotations
import __future__

import ast
import asyncio
import importlib
import importlib.util
import inspect
import linecache
import os
import re
import sys
from types import FrameType, ModuleType
from typing import Any

from ..._base.notebooks import IPYTHON_APART, Cell, NotebookError, read_cells
from ..._base.protocol import (
    Frame,
    Request,
)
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


class _Kernel:
    def __init__(self, path: str, module: ModuleType, failures: Failures, displays: bool) -> None:
        self._path = path
        self._displays = displays
        self._failures = failures
        self._module = module
        self._shell: Any = None
        self._shown: BaseException | None = None
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self._loop = asyncio.new_event_loop()
        # Tracebacks and to_static read the cells from here, in place of the file's JSON.
        self._lines: list[str] = []
        linecache.cache[path] = (0, None, self._lines, path)
        vars(module)["display"] = lambda *values, **options: print(*values)

    def _keep_error(self, *_: object, **__: object) -> None:
        """Magics such as %run and %%capture only show an error, and go on."""
        if self._shown is None:
            self._shown = sys.exc_info()[1]

    def _note_status(self, command: str, status: int) -> None:
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_code.co_filename != self._path:
            frame = frame.f_back
        if status and frame:
            text = f"!{command} exited with status {status}"
            place = Frame(file=self._path, line=frame.f_lineno, function="")
            outcome = Outcome("fail", text, [text], frames=[place])
            self._failures.add(f"the ! command of line {frame.f_lineno}", outcome)

    def _watch_commands(self) -> None:
        system = self._shell.system

        def run_and_note(command: str) -> None:
            system(command)
            self._note_status(command, self._shell.user_ns.get("_exit_code", 0))

        self._shell.system = run_and_note

    def _translate_magics(self, cell: Cell) -> str:
        if self._shell is None:
            if importlib.util.find_spec("IPython") is None:
                cure = "install it, as with --with ipython"
                raise NotebookError(f"cell {cell.number} uses a magic, which needs IPython; {cure}")
            shells = importlib.import_module("IPython.core.interactiveshell")
            config = importlib.import_module("traitlets.config").Config()
            config.HistoryManager.enabled = False
            self._shell = shells.InteractiveShell.instance(user_module=self._module, config=config)
            # Any other backend than the runner's might open a window and wait.
            self._shell.register_magic_function(lambda line: None, magic_name="matplotlib")
            self._shell.showtraceback = self._shell.showsyntaxerror = self._keep_error
            self._watch_commands()
        blank = cell.source[: len(cell.source) - len(cell.source.lstrip("\n"))]
        return blank + str(self._shell.transform_cell(cell.source))

    def _parse(self, cell: Cell) -> ast.Module:
        above = "\n" * (cell.line - 1)
        try:
            if "get_ipython" not in cell.source or not importlib.util.find_spec("IPython"):
                return ast.parse(above + cell.source, self._path)
        except SyntaxError as error:
            if not _MAGIC.search(cell.source):
                error.text = linecache.getline(self._path, error.lineno or 0)
                raise
        return ast.parse(above + self._translate_magics(cell), self._path)

    def execute(self, cell: Cell) -> None:
        self._lines += ["\n"] * (cell.line - 1 - len(self._lines))
        self._lines += [line + "\n" for line in cell.source.split("\n")]
        module = self._parse(cell)
        if self._displays and not cell.source.rstrip().endswith(";"):
            _display_last_value(module)
        code = compile(module, self._path, "exec", self._flags, dont_inherit=True)
        self._flags |= code.co_flags & __future__.annotations.compiler_flag
        self._shown = None
        awaited = eval(code, vars(self._module))
        if inspect.iscoroutine(awaited):
            self._loop.run_until_complete(awaited)
        if self._shown is not None:  # its traceback begins in the magic, so add the cell's line
            raising = "\n" * (cell.line - 1) + "raise error"
            exec(compile(raising, self._path, "exec"), {"error": self._shown})


def _execute(path: str, failures: Failures, displays: bool) -> Outcome:
    sys.path.append(os.path.join(sys.prefix, IPYTHON_APART))
    kernel = _Kernel(path, new_main_module(), failures, displays)
    for cell in read_cells(path):
        try:
            kernel.execute(cell)
        except NotebookError:
            raise
        except BaseException as error:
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
