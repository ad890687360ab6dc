"""Runs the command of a `command` rule as one case."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

from ..._base.protocol import (
    Request,
)
from ..._base.wire import variables_of
from ..outcome import Outcome, from_exception
from ..paddle_import import starting_environment
from ..reporter import Reporter

_FAILURES = "IRMATRIX_FAILURES"


def save_failure(error: BaseException) -> None:
    """Called in the command's own Python, for an exception that nothing caught."""
    if _FAILURES in os.environ:
        Path(f"{os.environ[_FAILURES]}{os.getpid()}").write_text(
            json.dumps(from_exception("fail", error))
        )


def _environment(request: Request) -> dict[str, str]:
    variables = starting_environment(request)
    variables.update(variables_of(request["variables"]))
    site = os.path.join(os.path.dirname(__file__), "command_site")
    return {
        **variables,
        "PWD": request["cwd"],
        "PYTHONPATH": os.pathsep.join([site, *request["paths"][1:], variables["PYTHONPATH"]]),
        "PYTHONUNBUFFERED": "1",
        _FAILURES: request["files"] + ".failure",
    }


def run(request: Request, reporter: Reporter) -> None:
    if not reporter.begin_only_case("command"):
        return
    words = [word.replace("{python}", sys.executable) for word in request["arguments"]]
    environment = _environment(request)
    try:
        process = subprocess.Popen(words, env=environment)
    except OSError as error:
        return reporter.report(Outcome("error", f"cannot start {words[0]}: {error.strerror}"))
    status = process.wait()
    failure = Path(f"{environment[_FAILURES]}{process.pid}")
    if status == 0:
        reporter.report(Outcome("pass"))
    elif status < 0:
        name = next((one.name for one in signal.Signals if one == -status), f"signal {-status}")
        reporter.report(Outcome("crash", f"the command was killed by {name}"))
    elif failure.exists():
        reporter.report(Outcome(*json.loads(failure.read_text())))
    else:
        reporter.report(Outcome("fail", f"the command exited with status {status}"))
