"""Has IPython read and run a notebook's cells, as Jupyter's kernel does."""

from __future__ import annotations

import ast
import sys
import tempfile
import traceback
from importlib import import_module
from types import FrameType, ModuleType
from typing import Any

from ..._base.notebooks import Cell
from ..._base.protocol import Frame
from ..outcome import Outcome
from ..steps.failures import Failures

# The first could open a window and wait. Only Jupyter has the others, which are for its page.
_IDLE_MAGICS = ("matplotlib", "autosave", "clear")


def _do_nothing(*_: object) -> None:
    pass


def _new_shell(module: ModuleType) -> Any:
    shell_type = import_module("IPython.core.interactiveshell").InteractiveShell
    config = import_module("traitlets.config").Config()
    config.HistoryManager.enabled = False
    config.InteractiveShell.display_page = True
    # It would put the packages of the user's active environment, and so its Paddle, first.
    shell_type.init_virtualenv = _do_nothing
    shell = shell_type.instance(user_module=module, config=config, ipython_dir=tempfile.mkdtemp())
    shell.enable_gui, shell.ask_exit = _do_nothing, sys.exit
    for name in _IDLE_MAGICS:
        shell.register_magic_function(_do_nothing, magic_name=name)
    return shell


class Kernel:
    def __init__(self, path: str, module: ModuleType, failures: Failures) -> None:
        self._path = path
        self._failures = failures
        self._shell = shell = _new_shell(module)
        self._shown: BaseException | None = None
        self._first_line = 1
        self._has_name = True
        self._system, shell.system = shell.system, self._run_command
        self._cache, shell.compile.cache = shell.compile.cache, self._name_code
        self._ast_parse, shell.compile.ast_parse = shell.compile.ast_parse, self._parse
        shell.showtraceback = shell.showsyntaxerror = self._keep_error

    def _name_code(self, *arguments: object, **options: object) -> str:
        """A cell's code is in the notebook's file. What its magics compile later is not."""
        if self._has_name:
            return str(self._cache(*arguments, **options))
        self._has_name = True
        return self._path

    def _parse(self, source: str, filename: str = "<unknown>", symbol: str = "exec") -> ast.AST:
        above = "\n" * (self._first_line - 1) if filename == self._path else ""
        tree: ast.AST = self._ast_parse(above + source, filename, symbol)
        return tree

    def _keep_error(self, *_: object, **__: object) -> None:
        """Magics such as %run and %%capture only show an error, and go on."""
        if self._shown is None:
            self._shown = sys.exc_info()[1]

    def _run_command(self, command: str) -> None:
        self._system(command)
        status = self._shell.user_ns.get("_exit_code", 0)
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_code.co_filename != self._path:
            frame = frame.f_back
        if status and frame:
            text = f"!{command} exited with status {status}"
            place = Frame(file=self._path, line=frame.f_lineno, function="")
            outcome = Outcome("fail", text, [text], frames=[place])
            self._failures.add(f"the ! command of line {frame.f_lineno}", outcome)

    def _is_placed(self, error: BaseException) -> bool:
        files = [frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)]
        return self._path in files or getattr(error, "filename", None) == self._path

    def execute(self, cell: Cell) -> None:
        blank = cell.source[: len(cell.source) - len(cell.source.lstrip())]
        self._first_line = cell.line + blank.count("\n")  # IPython drops those lines
        self._shown, self._has_name = None, False
        result = self._shell.run_cell(cell.source, store_history=True)
        errors = (result.error_before_exec, result.error_in_exec, self._shown)
        error = next((one for one in errors if one is not None), None)
        if error is None:
            return
        if self._is_placed(error):
            raise error
        raising = "\n" * (self._first_line - 1) + "raise error"
        exec(compile(raising, self._path, "exec"), {"error": error})
