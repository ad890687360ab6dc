"""What the runner and the worker tell each other. driver/PROTOCOL.md explains each key."""

from __future__ import annotations

from typing import Any, Literal, TypedDict


class ValueSettings(TypedDict):
    seed: int
    trace: bool
    nudge: bool
    calls: Literal["noted", "kept"] | None


class Share(TypedDict):
    modules: list[str]
    seconds: float
    socket: int


class ShortfallSettings(TypedDict):
    paddle: str
    is_old: bool
    lacks_files: bool
    accounts: str | None
    mode: str
    to_static: str | None


class Reach(TypedDict, total=False):
    values: dict[str, int]
    failures: dict[str, int]
    is_unclear: bool
    # Only a case that was followed has these.
    does_less: bool
    is_certain: bool
    note: str | None


class Request(TypedDict, total=False):
    file: str
    root: str
    cwd: str
    paths: list[str]
    variables: list[str]
    mode_variables: list[str]
    mode_flags: list[str]
    preload: list[str]
    static: bool
    loader: str
    start: str
    uses_cuda: bool
    needs_paddle: bool
    kind: str
    arguments: list[str]
    pytest_configured: bool
    pytest_arguments: list[str]
    plugins_only: bool
    channel: str
    files: str
    cov_data: str
    dump_signal: int
    # Only some requests have these.
    check_column: bool
    unsupported_reason: str
    list_without_import: bool
    call: str
    replays: bool
    experiment: Any  # for _migration or _model to read
    values: ValueSettings
    shortfall: ShortfallSettings
    shell_command: str
    follows: bool  # for the Pythons of a step
    trace: str
    tree: str
    is_rerun: bool
    share: Share  # for a leader


class ServerSettings(TypedDict, total=False):
    preload: list[str]
    paths: list[str]
    reaper: str
    scratch: str
    imports_paddle: bool
    enters_tree: bool
    replays: bool
    request: Request


class Mark(TypedDict, total=False):
    kind: str
    conditions: list[list[str]]
    file: str
    line: int
    reason: str
    verdict: str | None
    match: str | None


class Case(TypedDict, total=False):
    name: str
    group: str
    line: int
    marks: list[Mark]
    keywords: list[str]
    deselected: bool


class Frame(TypedDict):
    file: str
    line: int
    function: str


class Answer(TypedDict, total=False):
    run: list[int]
    error: str
    skip: str
    column: str
    differences: list[str]
    op: Any  # these three are from compare/op_traces.h
    counterpart: Any
    errors: list[tuple[int, float | None]]
