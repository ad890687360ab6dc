"""The one way to a tool: each line of the standard input is a question for it, in JSON."""

from __future__ import annotations

import atexit
import json
import os
import sys
from importlib import import_module
from typing import NoReturn

from .._base.wire import ANSWER_MARK, encode_line

TOOLS = {
    "cov-report": ("_tools.cov_report", "report"),
    "edits": ("_migration.edits.command", "answer"),
    "environments": ("_env.command", "answer"),
    "export-coverage": ("_tools.tracefile", "export"),
    "find-installed": ("_tools.tracefile", "find_installed"),
    "identify": ("_tools.identify", "identify"),
    "migration": ("_migration.command", "answer"),
    "model-inputs": ("_tools.model_inputs", "check_inputs"),
    "paddle-api": ("_migration.api_server", "answer"),
    "pytest-files": ("_tools.pytest_files", "collected_files"),
    "servers": ("_tools.servers", "choose_servers"),
    "supply-coverage": ("_tools.tracefile", "supply"),
}


def main() -> NoReturn:
    module, function = TOOLS[sys.argv.pop()]
    answers = open(os.dup(1), "wb")
    os.dup2(2, 1)  # what the tool or a project's code prints is no answer
    tool = getattr(import_module(f"irmatrix.{module}"), function)
    for question in open(os.dup(0), "rb"):
        answers.write(ANSWER_MARK + encode_line(tool(json.loads(question))))
        answers.flush()
    atexit._run_exitfuncs()
    os._exit(0)  # without waiting for a thread that a conftest.py has started
