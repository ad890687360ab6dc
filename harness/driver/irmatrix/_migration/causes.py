"""The causes that are worked out by asking two Paddles: their facts, and their sentences."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Any, Literal, NamedTuple

from .change import Change, Undo, paddle
from .finding import Cause, Versions, Words

# The classes of a graph, by their legacy names, and what PIR calls them.
PIR_CLASSES = {"Program": "Program", "Block": "Block", "Operator": "Operation", "Variable": "Value"}
# From an object of one of them to a neighbour that may have taken over an attribute.
NEIGHBOURS = {"Program": ("Block", "global_block"), "Variable": ("Operator", "get_defining_op")}


def _and(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _lacks(versions: Versions, what: str) -> str:
    had = f", which {versions.old} had" if versions.old else ""
    return f"{versions.paddle} has no {what}{had}."


class RemovedName(NamedTuple):
    name: str

    def words(self, versions: Versions) -> Words:
        if self.name.partition(".")[0] in PIR_CLASSES:
            return Words("removed-name", f"{versions.paddle} has no {self.name} in either IR.")
        return Words("removed-name", _lacks(versions, self.name))


class MovedName(NamedTuple):
    name: str  # what is gone: `old`, or the module that held it
    old: str
    new: str
    was_there: bool = False  # the old Paddle has it under the new name too
    is_loaded: bool = False  # `import paddle` is enough for the new name

    def words(self, versions: Versions) -> Words:
        cure = f"Write {self.new} in place of {self.old}."
        return Words("moved-name", _lacks(versions, self.name), cure)


class RemovedFlag(NamedTuple):
    old: str
    new: str | None

    def words(self, versions: Versions) -> Words:
        cure = (
            f"Write {self.new}."
            if self.new
            else "Set the flag only on the old Paddle, or not at all."
        )
        return Words("removed-flag", _lacks(versions, f"flag {self.old}"), cure)


class PirAttribute(NamedTuple):
    kind: str
    attribute: str
    has_getter: bool
    is_on_neighbour: bool

    def words(self, versions: Versions) -> Words:
        subject = "an Operator" if self.kind == "Operator" else f"a {self.kind}"
        effect = f"{subject} is a pir.{PIR_CLASSES[self.kind]}, which has no {self.attribute}"
        cure = None
        if self.has_getter:
            cure = f"Call get_{self.attribute}() instead."
        elif self.is_on_neighbour:
            neighbour, step = NEIGHBOURS[self.kind]
            cure = f"PIR has it on the {PIR_CLASSES[neighbour]}: write .{step}().{self.attribute}."
        return Words("pir-attribute", f"{versions.under_pir}, {effect}.", cure)


class DroppedDependency(NamedTuple):
    package: str

    def words(self, versions: Versions) -> Words:
        brought = f"Paddle {versions.old} brought the package {self.package}"
        cure = f"Add {self.package} to the project's requirements."
        return Words("dropped-dependency", f"{brought}, and {versions.paddle} does not.", cure)


class OtherPackage(NamedTuple):
    name: str
    old_version: str
    new_version: str

    def words(self, versions: Versions) -> Words:
        package = self.name.partition(".")[0]
        lacks = f"{package} {self.new_version} has no {self.name}, which {self.old_version} had."
        cure = f"Replace it, or keep {package}=={self.old_version}."
        return Words("other-package", f"This is {package}, not Paddle: {lacks}", cure)


class Listed(NamedTuple):
    """What was worked out, such as that a name is gone, with a cure from the catalogue."""

    gone: Cause
    change: Change

    def words(self, versions: Versions) -> Words:
        return Words(self.change.id, self.gone.words(versions).summary, self.change.cure)


class MovedParameter(NamedTuple):
    name: str
    is_class: bool
    given: list[str]  # the old names of the call's positional arguments
    moved: list[str]
    taken_by: str | None  # what now stands where the first of those stood

    def words(self, versions: Versions) -> Words:
        effect = f"{self.name} takes {_and(self.moved)} only by keyword"
        if self.taken_by:
            effect = f"the position that {self.moved[0]} had in {self.name} is that of "
            effect += self.taken_by
        keywords = [f"{one}=" for one in self.given[self.given.index(self.moved[0]) :]]
        cure = f"Pass {_and(keywords)} by keyword."
        return Words("moved-parameter", f"In {versions.paddle}, {effect}.", cure)

    @property
    def undo(self) -> Undo:
        name, first = (f"{self.name}.__init__", 1) if self.is_class else (self.name, 0)

        def old(new: Any, *given: Any, **named: Any) -> Any:
            return new(*given[:first], **dict(zip(self.given, given[first:])), **named)

        return Undo([name], old, lambda *given, **_: len(given[first:]) == len(self.given))


class ChangedDefault(NamedTuple):
    name: str
    parameter: str
    old: str  # as source text
    new: str

    def words(self, versions: Versions) -> Words:
        effect = f"the default of {self.parameter} in {self.name} is {self.new}, not {self.old}"
        cure = f"Pass {self.parameter}={self.old}."
        return Words("changed-default", f"In {versions.paddle}, {effect}.", cure)


class RemovedParameter(NamedTuple):
    name: str
    old: str
    new: str | None = None

    def words(self, versions: Versions) -> Words:
        cure = self.new and f"The parameter in its place is called {self.new}."
        summary = f"In {versions.paddle}, {self.name} has no parameter {self.old}."
        return Words("removed-parameter", summary, cure)


class NewParameter(NamedTuple):
    name: str
    lacking: list[str]

    def words(self, versions: Versions) -> Words:
        summary = f"In {versions.paddle}, {self.name} also needs {_and(self.lacking)}."
        return Words("new-parameter", summary, f"Pass {_and(self.lacking)}.")


class SubclassClash(NamedTuple):
    base: str
    attribute: str
    use: Literal["method", "sublayer", "field"]

    def words(self, versions: Versions) -> Words:
        effect = {
            "method": "which Paddle's own code uses, and this method replaces it",
            "sublayer": "which hides a sublayer or parameter of that name",
            "field": "so this assignment no longer makes an attribute of its own",
        }[self.use]
        summary = f"In {versions.paddle}, {self.base} has a {self.attribute} of its own, {effect}."
        return Words("subclass-clash", summary, f"Give your {self.attribute} another name.")


class NewArgument(NamedTuple):
    function: str  # the project's
    keyword: str | None

    def words(self, versions: Versions) -> Words:
        given = f"the argument {self.keyword}, which" if self.keyword else "more arguments than"
        takes = "it does not take" if self.keyword else "it takes"
        summary = f"{versions.paddle} calls the project's {self.function} with {given} {takes}."
        rest = "**kwargs" if self.keyword else "*args"
        cure = f"Let it take {rest}, and hand those on to any method that it overrides."
        return Words("new-argument", summary, cure)


class OvertakenPatch(NamedTuple):
    name: str

    def words(self, versions: Versions) -> Words:
        effect = "so the project's patch no longer applies"
        summary = f"{versions.paddle} has a {self.name} of its own, {effect}."
        cure = "Make the patch without this test, or call your own function by another name."
        return Words("overtaken-patch", summary, cure)

    @property
    def undo(self) -> Undo:
        path, _, attribute = self.name.rpartition(".")

        def is_asked(owner: object, name: str) -> bool:
            return name == attribute and owner is reduce(getattr, path.split(".")[1:], paddle())

        return Undo(["builtins.hasattr"], lambda *_: False, is_asked)


class ConfigCall(NamedTuple):
    method: str

    def words(self, versions: Versions) -> Words:
        effect = f"the predictor of {versions.paddle} goes wrong here, and without it all is well"
        cure = "Leave the call out on the new Paddle."
        return Words("config-call", f"With this call of {self.method}, {effect}.", cure)

    @property
    def undo(self) -> Undo:
        def turns_on(config: object, *given: object, **named: object) -> bool:
            return all(one is not False for one in (*given, *named.values()))

        return Undo([f"paddle.inference.Config.{self.method}"], lambda *_, **__: None, turns_on)


class BranchForms(NamedTuple):
    variable: str
    if_true: str
    if_false: str

    def words(self, versions: Versions) -> Words:
        forms = f"{self.if_true} if the test holds, and {self.if_false} if not"
        rule = f"Under to_static, {versions.paddle} needs it to be the same either way."
        return Words("branch-forms", f"After this if, {self.variable} is {forms}. {rule}")


class CapturedName(NamedTuple):
    name: str
    guard: str

    def words(self, versions: Versions) -> Words:
        kind = "PIR" if self.guard == "OldIrGuard" else "legacy"
        summary = f"{self.guard} replaces {self.name}, but it was imported by name before that, "
        summary += f"so here it is still the {kind} one."
        return Words("captured-name", summary, f"Write {self.name} in full under the guard.")


class LostCheck:
    def words(self, versions: Versions) -> Words:
        summary = f"{versions.paddle} makes the check that raised this error only under legacy IR."
        cure = "Expect the error only where paddle.framework.use_pir_api() is false."
        return Words("pir-only", summary, cure)


def needs_pir(cause: Cause) -> bool:
    fact = cause.change if isinstance(cause, Listed) else cause
    return isinstance(fact, PirAttribute) or (isinstance(fact, Change) and fact.since.ir == "pir")
