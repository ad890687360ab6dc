"""Measures Python with coverage.py under --coverage, keeping each mode's data apart."""

from __future__ import annotations

import atexit
import functools
import importlib
import inspect
import json
import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from types import CodeType
from typing import Any, Callable

from .._base.places import DRIVER

_tracer: Any = None
_work = Path()


def library_folder(cache: str) -> Path:
    """coverage.py has a compiled part, so each kind of interpreter gets a copy."""
    return Path(cache, f"coverage-{sys.implementation.cache_tag}{sys.abiflags}")


def load_library(cache: str) -> Any:
    sys.path.insert(0, str(library_folder(cache)))
    try:
        return importlib.import_module("coverage")
    finally:
        del sys.path[0]


def _patterns(paths: list[str]) -> list[str]:
    globs = [re.sub(r"[][*$]", "?", os.path.realpath(path)) for path in paths]
    return [*globs, *(f"{glob.rstrip('/')}/**" for glob in globs)]


def start() -> None:
    """Called before Paddle is imported, so that its own files can be covered."""
    global _tracer, _work
    if "IRMATRIX_COVERAGE" not in os.environ:
        return
    _work = Path(os.environ.pop("IRMATRIX_COVERAGE"))
    mode = Path(os.environ["GCOV_PREFIX"]).name  # IRMATRIX_MODE is set only in the children
    settings = json.loads((_work / "settings.json").read_bytes())
    libraries = ["*/site-packages/*", "*/dist-packages/*", *_patterns([DRIVER])]
    _tracer = load_library(settings["cache"]).Coverage(
        data_file=str(_work / "python" / mode / "data"),
        data_suffix=True,
        branch=True,
        config_file=False,
        include=_patterns(settings["sources"]),
        omit=["*.ipynb", *([] if settings["chosen"] else libraries)],
    )
    _tracer.set_option("run:disable_warnings", ["no-data-collected", "already-imported"])
    _tracer.start()
    atexit.register(save)


def save() -> None:
    """Called after each case as well, so that a crash loses only its own lines."""
    if _tracer is not None:
        _tracer.save()


@functools.cache
def _note_converted(file: str, line: int) -> None:
    with open(_work / "converted.jsonl", "a") as notes:
        notes.write(json.dumps([os.path.realpath(file), line]) + "\n")


def _watch(module: str, owner: str, method: str, code_of: Callable[[Any], CodeType]) -> None:
    """Notes the function that each call of one of Paddle's methods is about."""
    with suppress(ImportError, AttributeError):  # not every Paddle has both converters
        converter = getattr(importlib.import_module(f"paddle.jit.{module}"), owner)
        original = getattr(converter, method)

        def watched(self: Any, subject: Any, *args: Any, **kwargs: Any) -> Any:
            with suppress(AttributeError):
                code = code_of(subject)
                _note_converted(code.co_filename, code.co_firstlineno)
            return original(self, subject, *args, **kwargs)

        setattr(converter, method, watched)


def finish_warming() -> None:
    """Saves what the imports reached, so that the children need not each do so."""
    if _tracer is None:
        return
    _watch(
        "dy2static.program_translator",
        "FunctionCache",
        "convert_with_cache",
        lambda function: inspect.unwrap(function).__code__,
    )
    _watch(
        "sot.opcode_translator.executor.opcode_executor",
        "OpcodeExecutorBase",
        "__init__",
        lambda frame: getattr(frame, "code", frame),  # Paddle 2 passes the code itself
    )
    save()
