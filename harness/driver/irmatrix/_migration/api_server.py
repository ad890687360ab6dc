"""Answers questions about the Paddle of this interpreter."""

from __future__ import annotations

import dis
import functools
import importlib
import importlib.metadata
import inspect
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from .api import Details

_GRAPH_KINDS = ("Program", "Block", "Operator", "Variable")
_MISSING = object()

warnings.simplefilter("ignore")
paddle: Any = importlib.import_module("paddle")
_LOADED = frozenset(sys.modules)


@functools.cache
def _graph_objects(legacy: bool) -> dict[str, Any]:
    """Live ones, since many of their attributes are not on the class."""
    has_pir = paddle.framework.use_pir_api()
    with paddle.pir_utils.OldIrGuard() if legacy and has_pir else nullcontext():
        paddle.enable_static()
        program = paddle.static.Program()
        with paddle.static.program_guard(program):
            value = paddle.nn.functional.relu(paddle.static.data("x", [1]))
        paddle.disable_static()
    block = program.global_block()
    return dict(zip(_GRAPH_KINDS, (program, block, block.ops[-1], value)))


def _import(name: str) -> Any:
    try:
        return _MISSING if name.endswith("__main__") else importlib.import_module(name)
    except ImportError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        return _MISSING


def _member(owner: Any, owner_name: str, name: str) -> Any:
    """A package's attribute may hide its module of the same name, as paddle.tensor does."""
    module = sys.modules.get(owner_name)
    for candidate in (owner, module):
        with suppress(AttributeError):
            return getattr(candidate, name)
    return _import(f"{owner_name}.{name}") if hasattr(module, "__path__") else _MISSING


def _uses_attribute(owner: type, name: str, instructions: tuple[str, ...]) -> bool:
    """Whether a method of the class does one of these to self.NAME."""
    members = (member for base in owner.__mro__ for member in vars(base).values())
    for function in filter(inspect.isfunction, members):
        code = inspect.unwrap(function).__code__
        steps = list(dis.get_instructions(code)) if name in code.co_names else []
        for load, step in zip(steps, steps[1:]):
            if step.opname in instructions and step.argval == name and "self" in load.argrepr:
                return True
    return False


def _closure_words(function: Any) -> Iterator[str]:
    """The other names that Paddle's decorators accept for a parameter."""
    while hasattr(function, "__wrapped__"):
        for cell in getattr(function, "__closure__", None) or ():
            with suppress(ValueError):
                held = cell.cell_contents
                if not inspect.isroutine(held):
                    yield from re.findall(r"'(\w+)'", repr(getattr(held, "__dict__", held)))
        function = function.__wrapped__


@functools.cache
def _recorded() -> set[int]:
    from .targets import identities

    return identities()


def _details(value: Any) -> Details:
    details = Details(kind="value", is_property=inspect.isdatadescriptor(value), identity=id(value))
    if isinstance(value, ModuleType):
        details["kind"] = "module"
    if callable(value):
        is_class = isinstance(value, type)
        details["kind"] = "class" if is_class else "function"
        with suppress(TypeError, ValueError):
            function = value.__init__ if is_class else value
            listed = inspect.signature(function).parameters.values()
            parameters = [(p.name, p.kind.name, p.default is p.empty) for p in listed]
            details["parameters"] = parameters[1:] if is_class else parameters
            details["aliases"] = list(_closure_words(function))
        details["is_recorded"] = id(value) in _recorded()
        advice = re.search(r'Please use "(paddle[\w.]+)" instead', value.__doc__ or "")
        if advice:
            details["successor"] = advice[1]
    return details


def describe(name: str) -> Details:
    first, *parts = name.split(".")
    if first.removeprefix("Legacy") in _GRAPH_KINDS:
        sample = _graph_objects(first.startswith("Legacy"))[first.removeprefix("Legacy")]
        if parts and parts[0] not in dir(sample):
            return {"missing": f"{first}.{parts[0]}"}
        return _details(getattr(type(sample), parts[0], None) if parts else type(sample))
    value, path = _import(first), first
    for part in parts:
        if value is _MISSING:
            break
        owner, value, path = value, _member(value, path, part), f"{path}.{part}"
        if value is _MISSING and isinstance(owner, type):
            if _uses_attribute(owner, part, ("STORE_ATTR",)):
                return {"kind": "field"}
    return {"missing": path} if value is _MISSING else _details(value)


def calls_own(class_name: str, method: str) -> bool:
    """Whether the class's own code uses the method, so that overriding it changes the class."""
    owner = functools.reduce(getattr, class_name.split(".")[1:], paddle)
    return _uses_attribute(owner, method, ("LOAD_ATTR", "LOAD_METHOD"))


def members(kind: str) -> list[str]:
    return dir(_graph_objects(False)[kind])


def _plain(name: str) -> str:
    return name.replace("_", "").lower().replace("mkldnn", "onednn")


@functools.cache
def _sources() -> dict[str, str]:
    folder = Path(paddle.__file__).parent
    return {
        ".".join(path.relative_to(folder.parent).with_suffix("").parts).removesuffix(
            ".__init__"
        ): path.read_text("utf-8", "replace")
        for path in folder.rglob("*.py")
    }


def public_name(name: str) -> str:
    """The shortest public name of what a module defines, or else the name as it is."""
    module, _, last = name.rpartition(".")
    value = getattr(sys.modules.get(module), last, _MISSING)

    def is_it(other: object) -> bool:
        """pybind gives a nested class the name of a top-level one."""
        is_class = isinstance(other, type) and f"{other.__module__}.{other.__name__}" == name
        return other is value or is_class

    names = [
        f"{path}.{public}"
        for path, holder in list(sys.modules.items())
        if path.partition(".")[0] == "paddle"
        for public in vars(holder).get("__all__", ())
        if is_it(vars(holder).get(public))
    ]
    return min(names, key=lambda one: (one.count("."), one), default=name)


def find(last: str, is_module: bool) -> list[str]:
    """Where Paddle has a module, function or class of this name, underscores apart."""
    if is_module:
        return [name for name in _sources() if _plain(name.rpartition(".")[2]) == _plain(last)]
    found = []
    for module, names in _definitions().get(_plain(last), {}).items():
        with suppress(Exception):
            _import(module)
            found += [public_name(f"{module}.{name}") for name in names]
    return sorted(set(found))


@functools.cache
def _definitions() -> dict[str, dict[str, set[str]]]:
    index: dict[str, dict[str, set[str]]] = {}
    for module, text in _sources().items():
        for name in re.findall(r"\n(?:def|class) (\w+)", text):
            index.setdefault(_plain(name), {}).setdefault(module, set()).add(name)
    return index


def is_loaded(name: str) -> bool:
    """Whether Paddle's own import makes the name usable."""
    parts = name.split(".")
    prefixes = (".".join(parts[:count]) for count in range(1, len(parts) + 1))
    return all(prefix in _LOADED or prefix not in _sources() for prefix in prefixes)


def is_replaced_by_guards(name: str) -> bool:
    """Whether the name stands for another thing under the other IR."""
    outside = describe(name).get("identity")
    with paddle.pir_utils.OldIrGuard() if uses_pir() else paddle.pir_utils.IrGuard():
        return describe(name).get("identity") != outside


def has_flag(name: str) -> bool:
    try:
        return bool(paddle.get_flags(name))
    except ValueError:
        return False


def uses_pir() -> bool:
    return bool(getattr(paddle.framework, "use_pir_api", bool)())


def package_version(module: str) -> str | None:
    with suppress(importlib.metadata.PackageNotFoundError):
        return importlib.metadata.version(module)
    return getattr(_import(module), "__version__", None)


def paddle_needs() -> list[str]:
    """The packages that pip installs with this Paddle, named as modules."""
    for name in ("paddlepaddle", "paddlepaddle-gpu"):
        with suppress(importlib.metadata.PackageNotFoundError):
            needs = importlib.metadata.requires(name) or []
            return [re.split(r"[^\w-]", need)[0].lower().replace("-", "_") for need in needs]
    return []


def answer(question: list[Any]) -> object:
    function, *arguments = question
    try:
        return globals()[function](*arguments)
    except Exception:  # as for a module that needs a GPU: nothing is known, so nothing is said
        return None
