"""Hands a child the shared modules when its file imports them, if they are what it would get."""

from __future__ import annotations

import copy
import os
import sys
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any, Callable, NoReturn, SupportsIndex

from ..._base.places import is_installed, is_standard
from .layer import Layer, in_this_server

# A module that reads one of the first three is not shared.
_SET_FOR_EACH_FILE = {b"TMPDIR", b"PWD", b"PYTEST_VERSION", b"PYTHONPATH", b"IRMATRIX_TRACE"}


def _is_own(origin: str) -> bool:
    """Wherever it is, since a path rule or an editable install may lead outside the root."""
    return bool(origin) and not is_installed(origin) and not is_standard(origin)


class _Finders(list[Any]):
    """Keeps its first finder first. pytest's would otherwise import its plugins a second time."""

    def insert(self, index: SupportsIndex, finder: Any) -> None:
        super().insert(index or int(isinstance(self[0], SharedImports)), finder)


class SharedImports(Loader):
    """An import hook. `give_up` has the runner start the file again without shared modules."""

    def __init__(
        self, file: str, import_paddle: Callable[[], None], give_up: Callable[[str], NoReturn]
    ) -> None:
        self._import_paddle, self._give_up = import_paddle, give_up
        self._harmless = {os.path.realpath(file), *in_this_server.harmless}
        self._variables = dict(in_this_server.variables)
        self._waiting = list(in_this_server.layers)
        origins = {
            name: origin for layer in self._waiting for name, origin in layer.origins.items()
        }
        # The standard library may stay, and a part of a package that the server had before must.
        tops = {name for name, origin in origins.items() if is_installed(origin) or _is_own(origin)}
        self._hidden = {
            name: sys.modules.pop(name)
            for name in origins
            if name.partition(".")[0] in tops and name in sys.modules
        }
        self._origins = origins
        self._known = set(sys.modules)
        sys.meta_path = _Finders([self, *sys.meta_path])

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in self._hidden:
            return None
        spec = copy.copy(vars(self._hidden[name]).get("__spec__")) or ModuleSpec(name, None)
        spec.loader, spec.name = self, name
        return spec

    def _check_state(self) -> None:
        now = vars(os.environ)["_data"]
        changed = {key for key, _ in now.items() ^ self._variables.items()} - _SET_FOR_EACH_FILE
        if changed:
            self._give_up(f"it sets {os.fsdecode(min(changed))} first")
        for name in sys.modules.keys() - self._known:
            origin = getattr(sys.modules[name], "__dict__", {}).get("__file__")
            is_foreign = isinstance(origin, str) and _is_own(origin) and name not in self._origins
            if (
                is_foreign
                and not name.startswith(("irmatrix", "paddle"))
                and os.path.realpath(str(origin)) not in self._harmless
            ):
                self._give_up(f"it imports {name} first")

    def _check_layer(self, layer: Layer, names: list[str]) -> None:
        if layer.uses_folder and os.getcwd() != os.path.realpath(in_this_server.folder):
            self._give_up("it has another working folder")
        tops = [name for name in names if "." not in name] + layer.absent
        for name in tops if sys.path != layer.search_path else ():
            ours = PathFinder.find_spec(name, [*layer.path_before, *sys.path, *layer.path_after])
            theirs = PathFinder.find_spec(
                name, [*layer.path_before, *layer.search_path, *layer.path_after]
            )
            places = [spec and os.path.realpath(spec.origin or "/") for spec in (ours, theirs)]
            if places[0] != places[1]:
                self._give_up(f"it finds another {name}")

    def _reveal(self, layer: Layer, with_own: bool) -> None:
        names = [name for name in layer.origins if name in self._hidden]
        names = [
            name for name in names if with_own or not _is_own(self._origins[name.partition(".")[0]])
        ]
        taken = [name for name in names if name in sys.modules]
        if taken:
            self._give_up(f"it replaces {taken[0]}")
        if names and layer.uses_paddle:
            self._import_paddle()
        self._check_layer(layer, names)
        sys.modules.update({name: self._hidden.pop(name) for name in names})
        if not self._hidden.keys() & layer.origins.keys():
            self._waiting.remove(layer)
            try:
                layer.replay()
            except Warning:
                self._give_up("its filters make an error of a warning")
            self._variables.update(
                (os.fsencode(key), os.fsencode(value)) for key, value in layer.variables.items()
            )

    def exec_module(self, module: ModuleType) -> None:
        """Reveals the earlier imports too. The project's own wait for their turn."""
        name = module.__name__
        del sys.modules[name]
        self._check_state()
        with_own = _is_own(self._origins[name.partition(".")[0]])
        for layer in list(self._waiting):
            self._reveal(layer, with_own)
            if name in layer.origins:
                break
        if not self._hidden:
            sys.meta_path = [finder for finder in sys.meta_path if finder is not self]
