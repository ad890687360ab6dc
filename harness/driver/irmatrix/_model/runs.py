"""One way to run a model, tried in a process of its own so that a crash is only an answer."""

from __future__ import annotations

import io
import os
import re
import tempfile
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import paddle

from .._base.errors import cause_of
from .._run_in import CallFailed, call_in_column
from .inputs import Inputs
from .job import Description
from .loaders import LOADERS, Setting, predictor

NO_ONEDNN = Setting("disable_mkldnn")
NO_OPTIMISATION = Setting("switch_ir_optim", (False,))
UNOPTIMISED = (NO_ONEDNN, NO_OPTIMISATION)


class Run(NamedTuple):
    label: str
    model: Description
    inputs: Inputs
    settings: tuple[Setting, ...] = UNOPTIMISED
    loader: str = "predictor"
    paddle: str | None = None  # these two default to the case's own column
    mode: str | None = None

    def as_users_get_it(self) -> Run:
        return self._replace(label="the default predictor", settings=(), loader="predictor")


class RunFailed(Exception):
    """Its text is one line."""


def pack(array: Any) -> bytes:
    """The other process may have another NumPy, which need not read this one's pickles."""
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def unpack(packed: bytes) -> Any:
    return np.load(io.BytesIO(packed), allow_pickle=False)


def call(function: Any, run: Run, *arguments: object) -> Any:
    """Calls `function(run, *arguments)` in the run's column."""
    try:
        return call_in_column(function, (run, *arguments), {}, run.mode, run.paddle)
    except CallFailed as failure:
        raise RunFailed(str(failure).partition("\n")[0]) from failure
    except Exception as error:
        raise RunFailed(cause_of(error)) from error


def _outputs(run: Run, seed: int) -> list[bytes]:
    paddle.seed(seed)
    arrays = run.inputs.arrays(run.model)
    if run.loader == "predictor":
        return [*map(pack, predictor(run.model, arrays, run.settings))]
    return [*map(pack, LOADERS[run.loader](run.model, arrays))]


def outputs_of(run: Run, seed: int = 1) -> list[Any]:
    """`seed` is for the ops that draw random numbers."""
    return [*map(unpack, call(_outputs, run, seed))]


def _log_passes(run: Run, log: str) -> None:
    with open(log, "wb") as file:
        os.dup2(file.fileno(), 2)
    predictor(run.model, run.inputs.arrays(run.model), run.settings, quiet=False)


def passes_of(run: Run) -> list[str]:
    """Only the predictor's log names its passes under PIR. It outlasts a failure, too."""
    with tempfile.NamedTemporaryFile() as log:
        with suppress(RunFailed):
            call(_log_passes, run, log.name)
        names = re.findall(rb"Running P?IR pass \[(\w+)\]", log.read())
    return [name.decode() for name in dict.fromkeys(names)]
