"""Imports the shared modules in a fork of a fork server, which then serves in its turn."""

from __future__ import annotations

import gc
import importlib
import json
import mmap
import os
import signal
import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Callable

from ..._base.protocol import (
    SharedModule,
    SharedSettings,
)
from ..._base.wire import variables_of
from .. import tracing
from ..forking import fork
from ..paddle_import import PaddleImport
from .hazards import Hazards
from .layer import Layer, in_this_server

_MAX_TRIALS = 3
_MAX_SECONDS = 120
_NOTE_BYTES = 4096


class _Refused(Exception):
    """Its text fits "NAME is not shared, because it ..."."""


class _Misses:
    """Last among the finders, so it hears of the modules that none has."""

    def __init__(self, layer: Layer) -> None:
        self._layer = layer

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if path is None:
            self._layer.absent.append(name)


@contextmanager
def _output_kept(layer: Layer, folder: str) -> Iterator[None]:
    saved = os.dup(1), os.dup(2)
    with tracing.paused():  # conda's Python has no os.memfd_create
        kept = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
    with kept:
        os.dup2(kept.fileno(), 1)
        os.dup2(kept.fileno(), 2)
        try:
            yield
        finally:
            for number, copy in enumerate(saved, 1):
                os.dup2(copy, number)
                os.close(copy)
        kept.seek(0)
        layer.output = kept.read()


@contextmanager
def _warnings_kept(layer: Layer) -> Iterator[None]:
    with warnings.catch_warnings(record=True) as layer.warned:
        warnings.simplefilter("always")
        before = list(warnings.filters)
        yield
        layer.filters = [one for one in warnings.filters if one not in before]


def _environment() -> dict[bytes, bytes]:
    """Going through os.environ would count as reading every variable."""
    return dict(vars(os.environ)["_data"])


def _import_layer(load: Callable[[], object], hazards: Callable[[], Hazards], folder: str) -> Layer:
    layer = Layer(search_path=list(sys.path))
    known, variables = set(sys.modules), _environment()
    misses: Any = _Misses(layer)
    sys.meta_path.append(misses)
    with _output_kept(layer, folder), _warnings_kept(layer):
        watch = hazards()
        try:
            load()
        except _Refused:
            raise
        except BaseException as error:
            raise _Refused(f"raises {type(error).__name__}") from error
        hazard, layer.uses_folder = watch.found()
    if hazard:
        raise _Refused(hazard)
    sys.meta_path.remove(misses)
    for added in sys.modules.keys() - known:
        members = getattr(sys.modules[added], "__dict__", {})
        origin = members.get("__file__") or next(iter(members.get("__path__") or ()), None)
        layer.origins[added] = origin if isinstance(origin, str) else ""
    changed = _environment().items() - variables.items()
    layer.variables = {os.fsdecode(key): os.fsdecode(value) for key, value in changed}
    start = next(
        (
            at
            for at, one in enumerate(sys.path)
            if sys.path[at:][: len(layer.search_path)] == layer.search_path
        ),
        None,
    )
    if start is None or variables.keys() - _environment().keys():
        raise _Refused("rearranges sys.path or removes a variable")
    layer.path_before, layer.path_after = (
        sys.path[:start],
        sys.path[start + len(layer.search_path) :],
    )
    return layer


def _load_pytest() -> None:
    config = importlib.import_module("_pytest.config")
    importlib.import_module("pytest")
    for name in config.default_plugins:
        importlib.import_module(f"_pytest.{name}")
    importlib.import_module("pdb")
    importlib.import_module("irmatrix._worker.loaders.pytest_loader")


def _load_plugins() -> None:
    from importlib.metadata import distributions

    for distribution in () if os.environ.get("PYTEST_DISABLE_PLUGIN_AUTOLOAD") else distributions():
        for entry in distribution.entry_points:
            if entry.group == "pytest11":
                entry.load()


def _refuse_late_variable() -> None:
    raise _Refused("sets one of Paddle's variables before it imports Paddle")


def _wrapped_by_watcher() -> list[object]:
    from ..values.watcher import wrapped_functions

    return wrapped_functions()


def _import_all(
    settings: SharedSettings, modules: list[SharedModule], note: Callable[[object], None]
) -> None:
    """Leaves the process as it found it, but for the modules."""
    variables, search_path = _environment(), list(sys.path)
    in_this_server.variables, in_this_server.harmless = variables, settings["harmless"]
    in_this_server.folder = settings["cwd"]
    os.chdir(settings["cwd"])
    sys.path[:0] = settings["paths"]
    sys.argv = [""]
    tempfile.tempdir = None
    uses_pytest = any(module["name"] == "pytest" for module in settings["modules"])
    wrapped = _wrapped_by_watcher() if settings["compare_values"] else []
    paddle = PaddleImport({"preload": []}, _refuse_late_variable)
    hidden = {name for name in sys.modules if name.partition(".")[0] == "paddle"}
    paddle.await_import(lambda _: None, lambda: None)
    log = settings["log"]
    loads = {"pytest": _load_pytest, "pytest's plugins": _load_plugins}
    for place, module in enumerate(modules):
        note([place, "takes too long or crashes"])
        name = module["name"]
        load = loads.get(name, lambda name=name: importlib.import_module(name))
        try:
            layer = _import_layer(
                load, lambda: Hazards(log, uses_pytest, wrapped), os.path.dirname(log)
            )
        except _Refused as refusal:
            note([place, str(refusal)])
            os._exit(0)
        layer.uses_paddle = "paddle" in sys.modules
        layer.origins = {key: layer.origins[key] for key in layer.origins.keys() - hidden}
        in_this_server.layers.append(layer)
    paddle.cancel()
    sys.path[:] = search_path
    for key in _environment().keys() - variables.keys():
        del os.environb[key]
    os.environb.update(variables.items() - _environment().items())


def warm(settings: SharedSettings, report: Callable[[str], None]) -> None:
    """Returns in a fork that has all that can be shared. A hazard ends a trial."""
    os.environ.update(variables_of(settings["variables"]))
    modules = list(settings["modules"])
    if modules[0]["name"] == "pytest":
        modules.insert(1, {**modules[0], "name": "pytest's plugins"})
    progress = mmap.mmap(-1, _NOTE_BYTES)

    def note(value: object) -> None:
        progress[:] = json.dumps(value).encode()[:_NOTE_BYTES].ljust(_NOTE_BYTES)

    for trial in range(_MAX_TRIALS + 1):
        note(None)
        if fork() == 0:
            os.close(os.open(settings["log"], os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600))
            tracing.begin(settings["log"])
            signal.alarm(_MAX_SECONDS)
            gc.disable()
            _import_all(settings, modules if trial < _MAX_TRIALS else [], note)
            signal.alarm(0)
            note(None)
            gc.freeze()
            gc.enable()
            return
        os.wait()
        refusal = json.loads(progress[:])
        if refusal is None:
            break
        culprit = modules[refusal[0]]
        report(f"{culprit['name']} is imported by each file, because it {refusal[1]}")
        later = [] if culprit["acts"] else modules[refusal[0] + 1 :]
        modules = modules[: refusal[0]] + [
            one for one in later if not one["name"].startswith(culprit["name"] + ".")
        ]
    os._exit(0)
