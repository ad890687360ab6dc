"""Names the op at which the predictor raises or crashes."""

from __future__ import annotations

import os
import re
import sys
import tempfile
from contextlib import suppress
from typing import Any

import paddle

from .loaders import predictor
from .runs import Run, RunFailed, call

_MAX_LOG_BYTES = 1 << 20
# In the log, a line that names an op begins its work, and one that names none ends it. The
# error itself comes last.
_STEPS = re.compile(
    r"\] process (\w+\.\w+)|\] Done BuildInstruction|^op begins: ([\w.]+)|^op ends|"
    r"\[operator < (\w+) > error\]|^error: .*?\b((?:pd|onednn)_op\.\w+)",
    re.MULTILINE,
)


def _watch(running: Any) -> None:
    """An op can fail while it is set up, before any hook is called. Only Paddle's log has that."""
    if hasattr(paddle.base.core, "set_vlog_level"):
        paddle.base.core.set_vlog_level(6)
    if hasattr(running, "register_input_hook"):
        running.register_input_hook(lambda op, *_: os.write(2, f"\nop begins: {op}\n".encode()))
    running.register_output_hook(lambda *_: os.write(2, b"\nop ends\n"))


def _log_ops(run: Run, log: str) -> None:
    with open(log, "wb") as file:
        os.dup2(file.fileno(), 2)
    try:
        predictor(run.model, run.inputs.arrays(run.model), run.settings, _watch, quiet=False)
    except Exception as error:
        print(f"\nerror: {error}", file=sys.stderr, flush=True)
        raise


def failing_op(run: Run) -> str:
    """A whole sentence."""
    with tempfile.NamedTemporaryFile() as log:
        with suppress(RunFailed):
            call(_log_ops, run, log.name)
            return "The op that fails is not known: it does not fail while its ops are watched."
        log.seek(max(os.path.getsize(log.name) - _MAX_LOG_BYTES, 0))
        steps = _STEPS.findall(log.read().decode(errors="replace"))
    name = "".join(steps[-1]) if steps else ""
    return f"The op that fails is {name}." if name else "The op that fails is not known."
