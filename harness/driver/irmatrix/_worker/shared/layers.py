"""What each shared import has done, so that a fork can take it back until its file imports it."""

from __future__ import annotations

import os
import sys
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec, PathFinder
from operator import is_
from types import ModuleType
from typing import Any, Callable, NamedTuple

from ..._base.places import is_installed, is_standard

_ABSENT = object()
_APART = ("path", "argv", "meta_path")
_OF_EACH_FILE = (b"TMPDIR", b"PWD", b"IRMATRIX_TRACE", b"IRMATRIX_RECORDING")

bootstrap: Any = sys.modules["_frozen_importlib"]
load: Callable[[ModuleSpec], ModuleType] = bootstrap._load_unlocked  # runs a module that is found


class Surroundings(NamedTuple):
    path: list[str]
    variables: dict[bytes, bytes]
    folder: str

    @classmethod
    def now(cls) -> Surroundings:
        # Going through os.environ would count as reading every variable, and os.getcwd likewise.
        variables = vars(os.environ)["_data"].items()
        kept = {name: value for name, value in variables if name not in _OF_EACH_FILE}
        return cls(list(sys.path), kept, os.readlink("/proc/self/cwd"))

    def restore_variables(self) -> None:
        for name, _ in Surroundings.now().variables.items() ^ self.variables.items():
            if name in self.variables:
                os.environb[name] = self.variables[name]
            else:
                del os.environb[name]


class Binding(NamedTuple):
    """A name in a module, or in sys.modules, that the import has set or removed."""

    names: dict[str, Any]
    name: str
    old: object
    new: object

    def put(self, value: object) -> None:
        if value is _ABSENT:
            self.names.pop(self.name, None)
        else:
            self.names[self.name] = value


def is_standard_module(spec: ModuleSpec | None) -> bool:
    origin = (spec and spec.origin) or ""
    return origin in ("built-in", "frozen") or is_standard(origin)


class Copies:
    """The names of modules as they were."""

    def __init__(self, modules: dict[str, Any]) -> None:
        self._modules = dict(modules)
        self._copies: dict[int, tuple[dict[str, Any], dict[str, Any]]] = {}
        for module in self._modules.values():
            self.add(module)

    def add(self, module: object) -> None:
        if issubclass(type(module), ModuleType):  # a lazy module would load if it were asked
            names = object.__getattribute__(module, "__dict__")
            self._copies.setdefault(id(names), (names, names.copy()))

    def changes(self, modules: dict[str, Any], staying: set[str]) -> list[Binding]:
        found = []
        for names, old in self._copies.values():
            if names is vars(bootstrap) or f"{names.get('__name__')}".startswith("irmatrix."):
                continue
            if len(names) != len(old) or not all(map(is_, names.values(), old.values())):
                found += _differences(names, old, names)
        loaded = _differences(sys.modules, self._modules, modules)
        found += [one for one in loaded if one.name not in staying]
        return [one for one in found if one.names is not vars(sys) or one.name not in _APART]


def _differences(names: dict[str, Any], old: dict[str, Any], new: dict[str, Any]) -> list[Binding]:
    pairs = ((name, old.get(name, _ABSENT), new.get(name, _ABSENT)) for name in {*old, *new})
    return [Binding(names, *pair) for pair in pairs if pair[1] is not pair[2]]


@dataclass
class Layer:
    spec: ModuleSpec
    before: Surroundings
    after: Surroundings
    looked_up: set[str] = field(default_factory=set)
    bindings: list[Binding] = field(default_factory=list)
    output: bytes = b""
    uses_folder: bool = False
    uses_paddle: bool = False
    sets_paddles_variable: bool = False  # before it imports Paddle

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        """It is the first finder while its import runs."""
        if path is None:
            self.looked_up.add(name)

    def around(self, path: list[str]) -> list[str] | None:
        """With what the import has put before and after the import path, if that is all it did."""
        old, new = self.before.path, self.after.path
        for start in range(len(new)):
            if new[start : start + len(old)] == old:
                return new[:start] + path + new[start + len(old) :]
        return None

    def hide(self, is_read: Callable[[str], bool]) -> None:
        """Only the names that the file's imports read need their old values."""
        self._hidden = [
            one for one in self.bindings if one.names is sys.modules or is_read(one.name)
        ]
        for binding in self._hidden:
            binding.put(binding.old)

    def hides(self, name: str) -> bool:
        return any(one.name == name and one.names is sys.modules for one in self._hidden)

    def obstacle(self, spec: ModuleSpec) -> str | None:
        """Why the import might go another way if it ran now."""
        now = Surroundings.now()
        if (spec.name, spec.origin) != (self.spec.name, self.spec.origin):
            return f"it imports {spec.name if spec.name != self.spec.name else spec.origin} first"
        if different := now.variables.items() ^ self.before.variables.items():
            return f"it has another {os.fsdecode(min(different)[0])} as it imports {spec.name}"
        if self.uses_folder and now.folder != self.before.folder:
            return "it has another working folder"
        for one in self._hidden:
            if one.names.get(one.name, _ABSENT) is not one.old:
                return f"it has its own {one.name}"
        paths = [now.path, self.before.path, self.around(now.path) or [], self.after.path]
        own = {one for path in paths for one in path if not is_standard(one + "/")}
        folders = [one for one in own if not is_installed(one + "/")]
        for name in self.looked_up if now.path != self.before.path else ():
            if PathFinder.find_spec(name, folders):
                places = [_place_of(name, path) for path in paths]
                if places[0] != places[1] or places[2] != places[3]:
                    return f"it finds another {name}"
        return None

    def reveal(self) -> None:
        for binding in self._hidden:
            binding.put(binding.new)
        self.after.restore_variables()
        sys.path[:] = self.around(sys.path) or ()
        if self.uses_folder:
            os.chdir(self.after.folder)
        os.write(2, self.output)


def _place_of(name: str, path: list[str]) -> set[str]:
    spec = PathFinder.find_spec(name, path)
    places = spec and ([spec.origin] if spec.origin else spec.submodule_search_locations)
    return set(map(os.path.realpath, places or ()))
