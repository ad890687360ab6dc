"""Runs the command of a `command` rule, or of --run, as one case."""

from __future__ import annotations

import os
import shlex
import shutil
import signal
import subprocess
import sys

from ..._base.protocol import Request
from ..._base.wire import variables_of
from ..outcome import Outcome
from ..paddle_import import starting_environment
from ..reporter import Reporter
from ..steps.step import spare_paths


def _environment(request: Request) -> dict[str, str]:
    variables = starting_environment(request)
    variables.update(variables_of(request["variables"]))
    variables["PWD"] = request["cwd"]
    paths = [path for path in request["paths"][1:] if path not in spare_paths(request)]
    variables["PYTHONPATH"] = os.pathsep.join([*paths, variables["PYTHONPATH"]])
    return variables


def _words(request: Request) -> list[str]:
    if "shell_command" not in request:
        return [word.replace("{python}", sys.executable) for word in request["arguments"]]
    command = request["shell_command"].replace("{python}", shlex.quote(sys.executable))
    # `python train.py | tee log` must not pass when the training fails.
    shell = ["bash", "-o", "pipefail"] if shutil.which("bash") else ["sh"]
    return [*shell, "-c", command]


def run(request: Request, reporter: Reporter) -> None:
    if not reporter.begin_only_case("command"):
        return
    words, environment = _words(request), _environment(request)
    assert reporter.witness.step
    reporter.witness.step.set_variables(environment)
    try:
        status = subprocess.call(words, env=environment)
    except OSError as error:
        return reporter.report(Outcome("error", f"cannot start {words[0]}: {error.strerror}"))
    if status == 0:
        reporter.report(Outcome("pass"))
    elif status < 0:
        name = next((one.name for one in signal.Signals if one == -status), f"signal {-status}")
        reporter.report(Outcome("crash", f"the command was killed by {name}"))
    else:
        reporter.report(Outcome("fail", f"the command exited with status {status}"))
