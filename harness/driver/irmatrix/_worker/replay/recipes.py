"""Remembers how Paddle's layers, initializers and optimizers were built, without touching them."""

from __future__ import annotations

import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Generic, TypeVar

from ..._migration.targets import Target
from .recording import Place

Value = TypeVar("Value")

_SETTINGS = (bool, int, float, str)
_OF_EVERY_LAYER = ("training", "_built", "_dtype", "_full_name", "_cast_to_low_precision")


class ByIdentity(Generic[Value]):
    """An entry goes with its object. A weak dictionary would call the object's own __eq__."""

    def __init__(self) -> None:
        self.entries: dict[int, tuple[Any, Value]] = {}

    def get(self, subject: object) -> Value | None:
        entry = self.entries.get(id(subject))
        return entry[1] if entry else None

    def put(self, subject: object, value: Value) -> None:
        key, forget = id(subject), self.entries.pop
        with suppress(TypeError):
            self.entries[key] = weakref.ref(subject, lambda _: forget(key, None)), value


def _copy(value: Any) -> Any:
    return list(value) if type(value) is list else value


def _outline(value: Any) -> object:
    if type(value) in (list, tuple):
        return [_outline(item) for item in value[:8]]
    return value if value is None or type(value) in _SETTINGS else "..."


class Recipe:
    def __init__(
        self, target: Target, args: Sequence[Any], kwargs: Mapping[str, Any], place: Place
    ) -> None:
        self.target, self.place = target, place
        self.args = [_copy(value) for value in args]
        self.kwargs = {name: _copy(value) for name, value in kwargs.items()}
        named = {name: _outline(value) for name, value in kwargs.items()}
        # Objects that are built alike are sampled as one.
        self.outline = ascii([target.name, *map(_outline, args), named])
        self._settings: dict[str, Any] = {}

    def note_settings(self, built: Any) -> None:
        self._settings = {
            name: value
            for name, value in getattr(built, "__dict__", {}).items()
            if type(value) in _SETTINGS and name not in _OF_EVERY_LAYER
        }

    def changes(self, built: Any) -> dict[str, Any]:
        """The plain attributes that have been set since, as in `dropout.p = 0`."""
        now = {name: vars(built).get(name) for name in self._settings}
        return {
            name: value
            for name, value in now.items()
            if type(value) in _SETTINGS and value != self._settings[name]
        }


recipes: ByIdentity[Recipe] = ByIdentity()
recipe_of = recipes.get
