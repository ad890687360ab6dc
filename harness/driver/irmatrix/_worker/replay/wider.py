"""Gives each integer that has become wider to the calls that got it, and so on."""

from __future__ import annotations

from .cases import Case, Item, Made
from .changes import Changes
from .execute import Variant


def _widened(made: Made, origins: dict[str, Item]) -> Variant:
    numbers = tuple(int(number) for number, tag in made.sample["tags"].items() if tag in origins)
    return made.variant._replace(widened=numbers)


def _follow(case: Case, changes: Changes) -> set[int]:
    """Returns the identities of the samples that take a wider integer without harm."""
    origins = {item.sample["tag"]: item for item in case.items if item.kind == "wider"}
    tried = {(id(made), made.variant) for made in case.made}
    unharmed: set[int] = set()
    while runs := [
        (made, _widened(made, origins))
        for made in case.made
        if (id(made), _widened(made, origins)) not in tried
    ]:
        tried.update((id(made), variant) for made, variant in runs)
        found = changes.find(case.judge, [(made.number, variant) for made, variant in runs])
        for made, variant in runs:
            origin = origins[made.sample["tags"][str(variant.widened[0])]]
            change = found.get((made.number, variant))
            if not change or change.difference.kind in ("wider", "sharing"):
                unharmed.add(id(made))
                if change:
                    origins.setdefault(made.sample["tag"], origin)
            elif not any(item.made is made for item in case.items):
                if case.is_met(Item(made, change)):
                    case.items.append(origin._replace(consequence=Item(made, change)))
    return unharmed


def follow(cases: list[Case], changes: Changes) -> None:
    unharmed = {one for case in cases for one in _follow(case, changes)}
    if any(item.consequence for case in cases for item in case.items):
        return
    # Such a call fails only with the old Paddle's int32, which it gets only after a cure.
    for case in cases:
        case.items = [
            item for item in case.items if item.kind != "error" or id(item.made) not in unharmed
        ]
