"""Runs a notebook's code cells, in order, as one case."""

from __future__ import annotations
import __future__

import ast
import asyncio
import importlib
import importlib.util
import inspect
import json
import linecache
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from .._channel import Message
from .._outcome import Outcome, from_exception
from .._reporter import Reporter
from .script import new_main_module

_MAGIC = re.compile(r"^\s*([%!?]|[\w, ]+=\s*[%!])|\?\s*$", re.MULTILINE)


class NotebookError(Exception):
    """The notebook cannot be run."""


class _Cell(NamedTuple):
    number: int  # among all cells, from 1
    line: int  # of the .ipynb file, so that frames and annotations point into it
    source: str
    tags: list[str]


def _code_cells(text: str) -> Iterator[_Cell]:
    document = json.loads(text)
    language = document.get("metadata", {}).get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise NotebookError(
            f"this notebook is in {language}, not in Python; leave it out of the rule"
        )
    lines = enumerate(text.split("\n"), 1)
    starts = [number + 1 for number, line in lines if line.lstrip().startswith('"source":')]
    if len(starts) != len(document["cells"]):  # not laid out as Jupyter saves it
        starts = [1] * len(document["cells"])
    free = 1
    for number, (cell, start) in enumerate(zip(document["cells"], starts), 1):
        source = "".join(cell["source"])
        tags = cell.get("metadata", {}).get("tags", [])
        if cell["cell_type"] == "code" and source.strip() and "skip-execution" not in tags:
            yield _Cell(number, max(start, free), source, tags)
            free = max(start, free) + source.count("\n") + 1


def read_cells(path: str) -> list[_Cell]:
    try:
        cells = list(_code_cells(Path(path).read_text("utf-8-sig")))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        detail = f"{type(error).__name__}: {error}"
        raise NotebookError(f"this is no notebook of format 4 ({detail}); save it again") from None
    if not cells:
        raise NotebookError("this notebook has no code; leave it out of the rule")
    return cells


class _Kernel:
    def __init__(self, path: str, module: ModuleType) -> None:
        self._path = path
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

    def _translate_magics(self, cell: _Cell) -> str:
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
        blank = cell.source[: len(cell.source) - len(cell.source.lstrip("\n"))]
        return blank + str(self._shell.transform_cell(cell.source))

    def _parse(self, cell: _Cell) -> ast.Module:
        above = "\n" * (cell.line - 1)
        try:
            if "get_ipython" not in cell.source or not importlib.util.find_spec("IPython"):
                return ast.parse(above + cell.source, self._path)
        except SyntaxError as error:
            if not _MAGIC.search(cell.source):
                error.text = linecache.getline(self._path, error.lineno or 0)
                raise
        return ast.parse(above + self._translate_magics(cell), self._path)

    def execute(self, cell: _Cell) -> None:
        self._lines += ["\n"] * (cell.line - 1 - len(self._lines))
        self._lines += [line + "\n" for line in cell.source.split("\n")]
        code = compile(self._parse(cell), self._path, "exec", self._flags, dont_inherit=True)
        self._flags |= code.co_flags & __future__.annotations.compiler_flag
        self._shown = None
        awaited = eval(code, vars(self._module))
        if inspect.iscoroutine(awaited):
            self._loop.run_until_complete(awaited)
        if self._shown is not None:  # its traceback begins in the magic, so add the cell's line
            raising = "\n" * (cell.line - 1) + "raise error"
            exec(compile(raising, self._path, "exec"), {"error": self._shown})


def _execute(path: str) -> Outcome:
    kernel = _Kernel(path, new_main_module())
    for cell in read_cells(path):
        try:
            kernel.execute(cell)
        except NotebookError:
            raise
        except BaseException as error:
            if "raises-exception" not in cell.tags:
                return from_exception("fail", error, f"in cell {cell.number}")
    return Outcome("pass")


def run(request: Message, reporter: Reporter) -> None:
    if reporter.begin_only_case("notebook"):
        try:
            reporter.report(_execute(reporter.file))
        except NotebookError as refusal:
            reporter.report(Outcome("error", str(refusal)))
