"""Asks two Paddles what has become of a name, a call or a flag."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Literal

from . import catalogue, causes
from .api import Api, Details
from .causes import NEIGHBOURS, PIR_CLASSES
from .change import Change, Role
from .finding import Cause, Versions


def _names(details: Details, *kinds: str) -> list[str]:
    return [name for name, kind, _ in details.get("parameters", []) if not kinds or kind in kinds]


def _positional(details: Details) -> list[str]:
    return _names(details, "POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


def moved_parameter(name: str, given: list[str], now: Details) -> causes.MovedParameter | None:
    """`given` has the old names of a call's positional arguments."""
    at = dict(enumerate(_positional(now)))
    moved = [one for i, one in enumerate(given) if at.get(i) != one and one in _names(now)]
    if not moved or _names(now, "VAR_POSITIONAL"):
        return None
    taken_by = at.get(given.index(moved[0]))
    return causes.MovedParameter(name, now["kind"] == "class", given, moved, taken_by)


def _fits(name: str, globs: list[str]) -> bool:
    return any(fnmatchcase(name, glob) for glob in globs)


def _has(api: Api | None, change: Change) -> bool:
    return bool(api and change.since.paddle and change.is_in(api.version))


class Changes:
    """Without an old Paddle, only the catalogue and the new one's legacy classes show a change."""

    def __init__(self, old: Api | None, new: Api) -> None:
        self.old, self.new = old, new
        self.versions = Versions(old.version if old else None, new.version)
        self.in_new = [one for one in catalogue.changes() if _has(new, one) or not one.since.paddle]
        self.since_old = [one for one in self.in_new if not _has(old, one)]
        self.missing_name = functools.cache(self._missing_name)
        self.with_use = functools.cache(self._with_use)

    def _with_use(self, name: str, role: Role) -> list[Change]:
        uses = ((one, one.use) for one in self.since_old if one.use)
        return [one for one, use in uses if use.role == role and _fits(name, use.names)]

    def _listing(self, name: str) -> Change | None:
        return next((one for one in self.in_new if _fits(name, one.removed)), None)

    def _listed(self, gone: Cause, name: str) -> Cause | None:
        change = self._listing(name)
        return causes.Listed(gone, change) if change else None

    def _graph_attribute(self, name: str) -> Cause | None:
        kind, attribute = name.split(".")[:2]
        before = self.old.has(name) if self.old else self.new.has(f"Legacy{name}")
        if not before or "missing" not in self.new.describe(name):
            return None
        if not self.new.has(f"Legacy{name}"):
            return causes.RemovedName(f"{kind}.{attribute}")
        own = self.new.query("members", kind) or []
        near = self.new.query("members", NEIGHBOURS[kind][0]) or [] if kind in NEIGHBOURS else []
        cause = causes.PirAttribute(kind, attribute, f"get_{attribute}" in own, attribute in near)
        return self._listed(cause, f"{kind}.{attribute}") or cause

    def _successor(self, gone: str, name: str) -> str | None:
        """What the old Paddle's deprecation notice names, or the same thing at another place."""
        assert self.old
        before = self.old.describe(gone)
        if "identity" not in before:
            return None
        if "successor" in before and self.new.has(before["successor"]):
            return before["successor"]
        owner, _, last = gone.rpartition(".")
        if self.new.describe(owner).get("kind") == "class":
            spellings = [last.strip("_"), f"_{last}", last.replace("mkldnn", "onednn")]
            places = [f"{owner}.{spelling}" for spelling in spellings]
        else:
            places = self.new.query("find", last, before["kind"] == "module") or []
        fitting = []
        for place in places:
            now = self.new.describe(place)
            takes_the_same = set(_names(before)) - {"name"} <= set(_names(now))
            # Something that stood there before is another thing of the same name.
            is_same = self.old.describe(place).get("identity") in (None, before["identity"])
            if now.get("kind") == before["kind"] and takes_the_same and is_same:
                fitting += [place] if self.new.has(place + name[len(gone) :]) else []
        return fitting[0] if len(fitting) == 1 else None

    def _of_another_package(self, name: str, gone: str) -> Cause | None:
        assert self.old
        package = name.partition(".")[0]
        if gone == package:
            is_needed = package.lower() in (self.old.query("paddle_needs") or [])
            return causes.DroppedDependency(package) if is_needed else None
        before, now = (api.query("package_version", package) for api in (self.old, self.new))
        if not before or not now or before == now:
            return None
        cause = causes.OtherPackage(gone, before, now)
        return self._listed(cause, gone) or cause

    def _missing_name(self, name: str) -> Cause | None:
        """`name` is dotted, and starts with a package or with a key of PIR_CLASSES."""
        first = name.partition(".")[0]
        if first in PIR_CLASSES:
            return self._graph_attribute(name) if self.new.release >= (3,) else None
        if self.old is None:
            change = self._listing(name)
            if change and change.summary:
                return change
            return self._listed(causes.RemovedName(name.rpartition(".")[2]), name)
        self.old.start()
        gone = self.new.describe(name).get("missing")
        if not gone or not self.old.has(name):
            return None
        if first != "paddle":
            return self._of_another_package(name, gone)
        if gone.startswith("paddle.static.Program."):
            return self._graph_attribute(gone.removeprefix("paddle.static."))
        removed = causes.RemovedName(gone)
        listed = self._listed(removed, gone) or self._listed(removed, name)
        if listed:
            return listed
        # What a removed module held may have gone elsewhere by itself.
        for moved in dict.fromkeys([gone, name]):
            successor = self._successor(moved, name)
            if successor:
                is_loaded = bool(self.new.query("is_loaded", successor))
                return causes.MovedName(gone, moved, successor, self.old.has(successor), is_loaded)
        return removed

    def missing_flag(self, flag: str) -> Cause | None:
        if self.new.query("has_flag", flag) is not False:
            return None
        if self.old and not self.old.query("has_flag", flag):
            return None
        renamed = flag.replace("mkldnn", "onednn")
        return causes.RemovedFlag(flag, renamed if self.new.query("has_flag", renamed) else None)

    def changed_call(
        self, name: str, positional: int, keywords: Sequence[str], is_whole: bool = True
    ) -> Cause | None:
        """`positional` counts a method's self. With * or ** in the call, it is not `is_whole`."""
        before, now = self.old.describe(name) if self.old else Details(), self.new.describe(name)
        if "parameters" not in now or before.get("parameters") in (None, now["parameters"]):
            return None
        given = _positional(before)[:positional]
        fits_before = len(given) == positional and set(keywords) <= set(_names(before))
        if not fits_before and not _names(before, "VAR_POSITIONAL", "VAR_KEYWORD"):
            return None
        moved = moved_parameter(name, given, now)
        if moved:
            return moved
        accepted, takes_any = {*_names(now), *now["aliases"]}, _names(now, "VAR_KEYWORD")
        for keyword in keywords:
            if keyword in _names(before) and keyword not in accepted and not takes_any:
                places = dict(zip(_positional(before), _positional(now)))
                renamed = places.get(keyword) if places.get(keyword) not in _names(before) else None
                return causes.RemovedParameter(name, keyword, renamed)
        if positional > len(_positional(now)) and not _names(now, "VAR_POSITIONAL") and given:
            return causes.RemovedParameter(name, given[-1])
        required = [one for one, kind, needed in now["parameters"] if needed and "VAR_" not in kind]
        lacking = [one for one in required[positional:] if one not in keywords]
        if lacking and is_whole and not now["aliases"] and not set(lacking) & set(_names(before)):
            return causes.NewParameter(name, lacking)
        return None

    def clash(
        self, base: str, attribute: str, use: Literal["method", "sublayer", "field"]
    ) -> Cause | None:
        """`use` is what a subclass of `base` has under that name."""
        name = f"{base}.{attribute}"
        now = self.new.describe(name)
        if not self.old or "kind" not in now or "missing" not in self.old.describe(name):
            return None
        if use == "method" and self.new.query("calls_own", base, attribute):
            return causes.SubclassClash(base, attribute, use)
        if use == "sublayer" and now["kind"] == "function":
            return causes.SubclassClash(base, attribute, use)
        if use != "method" and now.get("is_property"):
            return causes.SubclassClash(base, attribute, "field")
        return None
