"""The tool that the runner asks."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Literal, TypedDict

from .cache import made_once, python_of
from .declared import describe
from .install import make_plain, make_with
from .pythons import Pythons
from .refusal import BadRequirements, Refusal
from .uv import Uv
from .wanted import read_wanted


class Question(TypedDict):
    job: Literal["make", "releases", "declared"]
    cache: str
    root: str
    uv: str | None
    python3: str | None
    versions: list[str]
    withs: list[str]


def _make(uv: Uv, pythons: Pythons, question: Question) -> list[str]:
    wanted = read_wanted(question["withs"])
    python = pythons.choose(question["versions"])
    made = []
    for version in question["versions"]:
        folder = pythons.plain_folder(version, python)
        made_once(folder, partial(make_plain, uv, version, python))
        if question["withs"]:
            name = f"paddle-{version}-with-{wanted.digest()}-py3.{python.minor}"
            try:
                make = partial(make_with, uv, version, folder, wanted)
                folder = made_once(folder.with_name(name), make)
            except BadRequirements as refusal:
                text = f"cannot install the requirements for Paddle {version}; {refusal}"
                raise BadRequirements(text) from None
        made.append(str(python_of(folder)))
    return made


def answer(question: Question) -> dict[str, object]:
    cache = Path(question["cache"])
    uv = Uv(question["uv"], cache)
    pythons = Pythons(uv, cache, question["python3"])
    try:
        if question["job"] == "declared":
            return describe(question["root"], question["withs"])
        if question["job"] == "releases":
            return {"releases": pythons.releases()}
        return {"pythons": _make(uv, pythons, question)}
    except Refusal as refusal:
        return {"error": str(refusal), "kind": refusal.kind}
    except OSError as error:
        return {"error": f"cannot make the environments: {error}", "kind": Refusal.kind}
    except KeyboardInterrupt:
        return {"error": "the installation was stopped", "kind": Refusal.kind}
