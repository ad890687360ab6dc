"""Tells the tracer what only Python knows: which reads are imports, and which functions run.

The tracer is a library that the runner preloads; `harness/reuse/tracer/` has it. The hooks here
run inside a case's own calls, so they never raise, and call nothing that the case may have mocked.
"""

from __future__ import annotations

import ctypes
import dis
import functools
import inspect
import linecache
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import FileFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any, Callable

VARIABLE = "IRMATRIX_TRACE"
_READ, _MODULE, _LOOKUP, _OBSTACLE = b"RMIU"
_ENCODING = sys.getfilesystemencoding()
_MONITORING_TOOL = 4  # one that no kind of tool has reserved
_OBJECT_HEADER = 16

_tracer: Any = ctypes.PyDLL(None)
_imported: set[str] = set()
is_installed = False


def _note(event: int, path: object) -> None:
    _tracer.irmatrix_trace_note(event, f"{path}".encode(_ENCODING, "surrogateescape"))


def always_run(reason: str) -> None:
    """Keeps --changed from reusing this file's cells."""
    if is_installed:
        _note(_OBSTACLE, reason)


@contextmanager
def paused() -> Iterator[None]:
    """What irmatrix does for itself is no input of a case."""
    if not is_installed:
        yield
        return
    _tracer.irmatrix_trace_pause(1)
    try:
        yield
    finally:
        _tracer.irmatrix_trace_pause(-1)


def _wrap(owner: Any, name: str, explain: Callable[..., object]) -> None:
    """`explain` logs what the call depends on, and says whether to leave it untraced."""
    original = getattr(owner, name)
    pause = _tracer.irmatrix_trace_pause

    @functools.wraps(original)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        try:
            is_explained = explain(*args)
        except Exception:  # keywords, or arguments that the original will have its own word on
            is_explained = False
        if not is_explained:
            return original(*args, **kwargs)
        pause(1)
        try:
            return original(*args, **kwargs)
        except SyntaxError as error:  # all of the file counts, though none of it has run
            _note(_READ, error.filename)
            raise
        finally:
            pause(-1)

    setattr(owner, name, wrapper)


def _on_lookup(finder: Any, name: str, *_: object) -> bool:
    """An import lists whole folders, but depends on one name in each."""
    _note(_LOOKUP, f"{finder.path}/{name.rpartition('.')[2]}")
    return True


def _on_code(loader: Any, *_: object) -> bool:
    _imported.add(loader.path)
    linecache.cache.pop(loader.path, None)
    _note(_MODULE if loader.path.startswith("/") else _READ, loader.path)
    return True


def _on_source(subject: Any) -> bool:
    """A function has been noted by its __code__. The text of a class or a module is any of it."""
    if issubclass(type(subject), type):
        subject = sys.modules.get(subject.__module__)
    if issubclass(type(subject), ModuleType):
        _note(_READ, vars(subject)["__file__"])
    return _on_bytecode(subject)


def _on_bytecode(code: Any, *_: object) -> bool:
    """SOT reads a function's instructions, and runs others in their place."""
    if type(code) is CodeType:
        _tracer.irmatrix_python_use(ctypes.py_object(code))
    return False


def _on_distributions(path: Any) -> bool:
    _note(_LOOKUP, f"{path.root or '.'}/*")
    return True


def _spare_tracebacks_their_checks() -> None:
    """Paddle makes a traceback for each static op, which would look at the file of every frame.

    In a working tree that is most of a run's stops. A module's lines are dropped if it runs again.
    """
    check, of_traceback, caller = linecache.checkcache, vars(traceback), sys._getframe
    files = (getattr(module, "__file__", None) for module in list(sys.modules.values()))
    _imported.update(filter(None, files))

    @functools.wraps(check)
    def check_unless_imported(filename: str | None = None) -> None:
        if filename not in _imported or caller(1).f_globals is not of_traceback:
            check(filename)

    linecache.checkcache = check_unless_imported


def _find_counter() -> tuple[int, int] | None:
    """Where a code object counts its calls, and what it starts from. It is not public, so ask."""
    function = eval("lambda: None")
    code = function.__code__
    states = []
    for _ in range(3):
        size = CodeType.__basicsize__ // 2
        states.append(list((ctypes.c_short * size).from_address(id(code))))
        function()
    for place, (unused, once, twice) in enumerate(zip(*states)):
        if 2 * place >= _OBJECT_HEADER and (once, twice) == (unused + 1, unused + 2):
            return 2 * place, unused
    return None


def _callback(maker: str, *arguments: object) -> Any:
    make = getattr(_tracer, f"irmatrix_python_{maker}_callback")
    make.restype = ctypes.py_object
    return make(ctypes.py_object(arguments[0]), *arguments[1:])


def _watch_functions() -> bool:
    library = os.fsencode(os.path.dirname(os.__file__) + "/")
    monitoring = getattr(sys, "monitoring", None)
    counter = (-1, 0) if monitoring else _find_counter()
    if not counter or (monitoring and monitoring.get_tool(_MONITORING_TOOL)):
        return False
    _tracer.irmatrix_python_install(*counter, library)
    if monitoring:
        start = monitoring.events.PY_START
        monitoring.use_tool_id(_MONITORING_TOOL, "irmatrix")
        monitoring.register_callback(
            _MONITORING_TOOL, start, _callback("start", monitoring.DISABLE)
        )
        monitoring.set_events(_MONITORING_TOOL, start)
    return True


def install(counts_inspection: bool) -> None:
    """Where functions cannot be told apart, the tracer still sees each file being read."""
    global is_installed
    if VARIABLE not in os.environ or not hasattr(_tracer, "irmatrix_python_install"):
        return
    is_installed = True
    for variables in (os.environ, os.environb):
        variables.encodekey = _callback("variable", variables.encodekey, 0)
        variables.decodekey = _callback("variable", variables.decodekey, 1)
    if not _watch_functions():
        return
    _tracer.irmatrix_python_begin(counts_inspection)
    import importlib.metadata

    _wrap(FileFinder, "find_spec", _on_lookup)
    _wrap(SourceFileLoader, "get_code", _on_code)
    _wrap(vars(importlib.metadata)["FastPath"], "children", _on_distributions)
    # Tracebacks read source for their messages, and Paddle makes one for each static op.
    _wrap(linecache, "updatecache", lambda path, *_: path in _imported)
    _spare_tracebacks_their_checks()
    _wrap(inspect, "findsource", _on_source)
    _wrap(dis, "get_instructions", _on_bytecode)


def begin(log: str, counts_inspection: bool = True) -> None:
    """In a fork of a server. The variable is for the programs that it starts."""
    if is_installed:
        os.environ[VARIABLE] = log
        _tracer.irmatrix_trace_to(os.fsencode(log))
        _tracer.irmatrix_python_begin(counts_inspection)


def move_log(old: str, new: str) -> None:
    """For a child that had begun before it knew its file."""
    if is_installed and new:
        _tracer.irmatrix_python_end()
        _tracer.irmatrix_trace_to(b"")
        os.rename(old, new)


def log_everything_again(log: str) -> None:
    """The tracer leaves out what it has logged already."""
    _tracer.irmatrix_trace_to(os.fsencode(log))


def complete() -> None:
    if is_installed:
        _tracer.irmatrix_trace_complete()


def end() -> None:
    """In a server that is ready. Its forks log only what they add."""
    if is_installed:
        _tracer.irmatrix_python_end()
        complete()
        _tracer.irmatrix_trace_to(b"")
