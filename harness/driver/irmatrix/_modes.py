"""Reads which IR Paddle is in, and puts it back."""

from __future__ import annotations

import os
import sys
from typing import Any, NamedTuple

import paddle

API, EXECUTOR, TRANSLATED = IR_FLAGS = (
    "FLAGS_enable_pir_api",
    "FLAGS_enable_pir_in_executor",
    "FLAGS_enable_pir_with_pt_in_dy2st",
)

# Paddle's guards switch the IR by rebinding these names in paddle.base and paddle.static.
_SWITCHED = ("Program", "program_guard", "default_main_program", "default_startup_program")
_get_flags, _set_flags = paddle.get_flags, paddle.set_flags


def read_flag(name: str) -> Any:
    """None if this Paddle has no such flag."""
    try:
        return _get_flags(name)[name]
    except ValueError:
        return None


def current_name() -> str:
    if read_flag(API) is None:
        return "default"
    if read_flag(API):
        return "pir"
    return "pt" if read_flag(EXECUTOR) else "legacy"


class State(NamedTuple):
    flags: dict[str, Any]
    variables: dict[str, str | None]
    use_pir_api: object
    bindings: dict[tuple[str, str], object]
    dtype: object


class ModeGuard:
    """`names` are the variables that the column sets."""

    def __init__(self, names: list[str], restores: bool) -> None:
        self._names = [*IR_FLAGS, *names]
        self._flags = [name for name in self._names if name.startswith("FLAGS_")]
        self._flags = [name for name in self._flags if read_flag(name) is not None]
        self._restores = restores
        self._expected = self._read()

    def _read(self) -> State:
        return State(
            {name: read_flag(name) for name in self._flags},
            {name: os.environ.get(name) for name in self._names},
            getattr(paddle.base.framework.global_var, "_use_pir_api_", None),
            {
                (module, name): getattr(getattr(paddle, module), name, None)
                for module in ("base", "static")
                for name in _SWITCHED
            },
            paddle.dtype,
        )

    def settle(self) -> bool:
        """Whether the mode had been left. It is then put back, unless the column is `default`."""
        found = self._read()
        if found == self._expected:
            return False
        if self._restores:
            self._restore(found)
        else:
            self._expected = found
        return True

    def _restore(self, found: State) -> None:
        wanted = self._expected
        _set_flags(
            {name: value for name, value in wanted.flags.items() if found.flags[name] != value}
        )
        for name, text in wanted.variables.items():
            if text is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = text
        paddle.base.framework.global_var._use_pir_api_ = wanted.use_pir_api
        for (module, name), value in wanted.bindings.items():
            setattr(getattr(paddle, module), name, value)
        if found.dtype is not wanted.dtype:
            dtypes = sys.modules["paddle.framework.dtype"]
            (dtypes.bind_datatype if wanted.use_pir_api else dtypes.bind_vartype)()
