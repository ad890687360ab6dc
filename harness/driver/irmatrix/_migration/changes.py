"""Asks two Paddles what has become of a name, a call or a flag."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from .._channel import Message
from .api import Api
from .catalogue import Cause, Entry, entries_for

# The classes of a graph, by their legacy names, and what PIR calls them.
PIR_CLASSES = {"Program": "Program", "Block": "Block", "Operator": "Operation", "Variable": "Value"}
# From an object of one of them to a neighbour that may have taken over an attribute.
_NEIGHBOURS = {
    "Program": ("Block", "global_block()"),
    "Variable": ("Operator", "get_defining_op()"),
}


def _names(details: Message, *kinds: str) -> list[str]:
    return [name for name, kind, _ in details.get("parameters", []) if not kinds or kind in kinds]


def _positional(details: Message) -> list[str]:
    return _names(details, "POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


def _and(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


class Changes:
    """Without an old Paddle, only the catalogue and the new one's legacy classes show a change."""

    def __init__(self, old: Api | None, new: Api) -> None:
        self.old, self.new = old, new
        self.entries = entries_for(new, old)
        self._paddle = f"Paddle {new.version}"
        self.missing_name = functools.cache(self._missing_name)
        self.patterns_for = functools.cache(self._patterns_for)

    def _patterns_for(self, name: str, role: str) -> list[Entry]:
        entries = (entry for entry in self.entries if entry.get("role", "call") == role)
        return [entry for entry in entries if entry.lists("uses", name)]

    def _listed(self, name: str) -> Cause | None:
        listing = (entry for entry in entries_for(self.new) if entry.lists("removed", name))
        return next((entry.cause(self.new) for entry in listing), None)

    def _graph_attribute(self, name: str) -> Cause | None:
        kind, attribute = name.split(".")[:2]
        before = self.old.has(name) if self.old else self.new.has(f"Legacy{name}")
        if not before or "missing" not in self.new.describe(name):
            return None
        if not self.new.has(f"Legacy{name}"):
            return Cause("removed-name", f"{self._paddle} has no {kind}.{attribute} in either IR.")
        summary = (
            f"Under PIR, the default of {self._paddle}, a {kind} is a pir.{PIR_CLASSES[kind]}, "
            f"which has no {attribute}."
        ).replace("a Op", "an Op")
        listed = self._listed(f"{kind}.{attribute}")
        if listed:
            return listed._replace(summary=summary)
        own = self.new.query("members", kind) or []
        neighbour, step = _NEIGHBOURS.get(kind, ("", ""))
        cure = None
        if f"get_{attribute}" in own:
            cure = f"Call get_{attribute}() instead."
        elif neighbour and attribute in (self.new.query("members", neighbour) or []):
            cure = f"PIR has it on the {PIR_CLASSES[neighbour]}: write .{step}.{attribute}."
        return Cause("pir-attribute", summary, cure)

    def _successor(self, gone: str, name: str) -> str | None:
        """What the old Paddle's deprecation notice names, or the same thing at another place."""
        assert self.old
        before = self.old.describe(gone)
        if "identity" not in before:
            return None
        if before.get("successor") and self.new.has(before["successor"]):
            return str(before["successor"])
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
            if package.lower() not in (self.old.query("paddle_needs") or []):
                return None
            summary = (
                f"Paddle {self.old.version} brought the package {package}, "
                f"and {self._paddle} does not."
            )
            return Cause(
                "dropped-dependency", summary, f"Add {package} to the project's requirements."
            )
        before, now = (api.query("package_version", package) for api in (self.old, self.new))
        if not before or not now or before == now:
            return None
        summary = (
            f"This is {package}, not Paddle: {package} {now} has no {gone}, which {before} had."
        )
        listed = self._listed(gone)
        keep = Cause("other-package", summary, f"Replace it, or keep {package}=={before}.")
        return listed._replace(summary=summary) if listed else keep

    def _missing_name(self, name: str) -> Cause | None:
        """`name` is dotted, and starts with a package or with a key of PIR_CLASSES."""
        first = name.partition(".")[0]
        if first in PIR_CLASSES:
            return self._graph_attribute(name) if self.new.release >= (3,) else None
        if self.old is None:
            return self._listed(name)
        self.old.start()
        gone = self.new.describe(name).get("missing")
        if not gone or not self.old.has(name):
            return None
        if first != "paddle":
            return self._of_another_package(name, gone)
        if gone.startswith("paddle.static.Program."):
            return self._graph_attribute(gone.removeprefix("paddle.static."))
        summary = f"{self._paddle} has no {gone}, which {self.old.version} had."
        listed = self._listed(gone) or self._listed(name)
        if listed:
            return listed._replace(summary=summary)
        # What a removed module held may have gone elsewhere by itself.
        for moved in dict.fromkeys([gone, name]):
            successor = self._successor(moved, name)
            if successor:
                cure = f"Write {successor} in place of {moved}."
                return Cause("moved-name", summary, cure)
        return Cause("removed-name", summary)

    def missing_flag(self, flag: str) -> Cause | None:
        if self.new.query("has_flag", flag) is not False:
            return None
        if self.old and not self.old.query("has_flag", flag):
            return None
        had = f", which {self.old.version} had" if self.old else ""
        renamed = flag.replace("mkldnn", "onednn")
        cure = f"Write {renamed}." if self.new.query("has_flag", renamed) else "Leave the flag out."
        return Cause("removed-flag", f"{self._paddle} has no flag {flag}{had}.", cure)

    def _moved_parameters(self, name: str, given: list[str], now: Message) -> Cause | None:
        """`given` are the old names of a call's positional arguments."""
        at = dict(enumerate(_positional(now)))
        moved = [one for i, one in enumerate(given) if at.get(i) != one and one in _names(now)]
        if not moved or _names(now, "VAR_POSITIONAL"):
            return None
        taken = at.get(given.index(moved[0]))
        if taken:
            summary = (
                f"In {self._paddle}, the position that {moved[0]} had in {name} is that of {taken}."
            )
        else:
            summary = f"In {self._paddle}, {name} takes {_and(moved)} only by keyword."
        cure = f"Pass {_and([f'{one}=' for one in given[given.index(moved[0]) :]])} by keyword."
        return Cause("moved-parameter", summary, cure)

    def changed_call(
        self, name: str, positional: int, keywords: Sequence[str], is_whole: bool = True
    ) -> Cause | None:
        """`positional` counts a method's self. With * or ** in the call, it is not `is_whole`."""
        before, now = self.old.describe(name) if self.old else {}, self.new.describe(name)
        if "parameters" not in now or before.get("parameters") == now["parameters"]:
            return None
        if self.old is None or "parameters" not in before:
            return None
        given = _positional(before)[:positional]
        fits_before = len(given) == positional and set(keywords) <= set(_names(before))
        if not fits_before and not _names(before, "VAR_POSITIONAL", "VAR_KEYWORD"):
            return None
        moved = self._moved_parameters(name, given, now)
        if moved:
            is_class = now["kind"] == "class"
            by_name = f"**dict(zip({given}, given[{int(is_class)}:]))"
            old = f"lambda new, *given, **named: new(*given[:{int(is_class)}], {by_name}, **named)"
            return moved._replace(shim={"patch": name + ".__init__" * is_class, "old": old})
        accepted = {*_names(now), *now["aliases"]}
        for keyword in keywords if not _names(now, "VAR_KEYWORD") else ():
            if keyword in _names(before) and keyword not in accepted:
                places = dict(zip(_positional(before), _positional(now)))
                renamed = places.get(keyword) if places.get(keyword) not in _names(before) else None
                summary = f"In {self._paddle}, {name} has no parameter {keyword}."
                cure = renamed and f"The parameter in its place is called {renamed}."
                return Cause("removed-parameter", summary, cure)
        if positional > len(_positional(now)) and not _names(now, "VAR_POSITIONAL") and given:
            return Cause(
                "removed-parameter", f"In {self._paddle}, {name} has no parameter {given[-1]}."
            )
        required = [one for one, kind, needed in now["parameters"] if needed and "VAR_" not in kind]
        lacking = [one for one in required[positional:] if one not in keywords]
        if lacking and is_whole and not now["aliases"] and not set(lacking) & set(_names(before)):
            summary = f"In {self._paddle}, {name} also needs {_and(lacking)}."
            return Cause("new-parameter", summary, f"Pass {_and(lacking)}.")
        return None

    def clash(self, base: str, attribute: str, use: str) -> Cause | None:
        """A subclass has the attribute as a `method`, a `sublayer` or a plain `field`."""
        name = f"{base}.{attribute}"
        now = self.new.describe(name)
        if not self.old or "kind" not in now or "missing" not in self.old.describe(name):
            return None
        if use == "method" and self.new.query("calls_own", base, attribute):
            effect = "which Paddle's own code uses, and this method replaces it"
        elif use == "sublayer" and now["kind"] == "function":
            effect = "which hides a sublayer or parameter of that name"
        elif use != "method" and now.get("is_property"):
            effect = "so this assignment no longer makes an attribute of its own"
        else:
            return None
        summary = f"In {self._paddle}, {base} has a {attribute} of its own, {effect}."
        return Cause("subclass-clash", summary, f"Give your {attribute} another name.")
