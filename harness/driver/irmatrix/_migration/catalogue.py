"""Reads the catalogue of known changes. catalogue/README.md describes an entry."""

from __future__ import annotations

import configparser
import functools
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from .._base.versions import release
from .._channel import Message
from .api import Api

FOLDER = Path(__file__).parents[1] / "catalogue"


class Cause(NamedTuple):
    id: str
    summary: str
    cure: str | None = None
    shim: Message | None = None  # how an experiment can undo the change: see shims.py


class Entry(dict[str, str]):
    def lists(self, key: str, name: str) -> bool:
        return any(fnmatchcase(name, glob) for glob in self.get(key, "").split())

    def cause(self, paddle: Api) -> Cause:
        summary = self["summary"].replace("{paddle}", f"Paddle {paddle.version}")
        return Cause(self["id"], summary, self["cure"])


@functools.cache
def entries() -> list[Entry]:
    parser = configparser.ConfigParser(interpolation=None, delimiters=["="])
    parser.read(sorted(FOLDER.glob("*.ini")), "utf-8")
    return [Entry(parser[name], id=name) for name in parser.sections() if "summary" in parser[name]]


def entries_for(new: Api, old: Api | None = None) -> list[Entry]:
    """The changes that `new` has and, if it is given, `old` has not."""
    return [
        entry
        for entry in entries()
        if "since" not in entry
        or (old.release if old else (0,)) < release(entry["since"]) <= new.release
    ]
