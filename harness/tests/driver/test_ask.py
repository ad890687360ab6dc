"""The one entry to the driver's tools."""

import importlib
import json
import os
import platform
import subprocess
import sys

import numpy as np
from irmatrix._base.places import DRIVER
from irmatrix._base.wire import ANSWER_MARK, python_command
from irmatrix._tools.ask import TOOLS


def ask(folder, tool, *questions):
    done = subprocess.run(
        [*python_command(sys.executable, "_tools.ask"), tool],
        input="\n".join(map(json.dumps, questions)).encode(),
        env={**os.environ, "PYTHONPATH": f"{DRIVER}..:{folder}"},
        capture_output=True,
        check=True,
    )
    return [json.loads(answer) for answer in done.stdout.split(ANSWER_MARK)[1:]]


def test_every_tool_exists():
    for module, function in (TOOLS[name] for name in TOOLS if name != "paddle-api"):  # needs Paddle
        assert callable(getattr(importlib.import_module(f"irmatrix.{module}"), function))


def test_each_question_is_answered_whatever_a_sitecustomize_prints(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("print('{welcome', end='')")
    first, second = ask(tmp_path, "identify", None, None)
    assert first == second
    assert (first["python"], first["numpy"]) == (platform.python_version(), np.__version__)


def test_a_conftest_that_prints_and_leaves_a_thread_is_answered_for(tmp_path):
    (tmp_path / "conftest.py").write_text(
        "import threading\nprint('\\x1e{}')\nthreading.Timer(1e6, print).start()"
    )
    (tmp_path / "a_test.py").write_text("raise SystemExit")
    places = {"root": str(tmp_path), "folder": str(tmp_path), "testpaths": False, "paths": []}
    answers = ask(tmp_path, "pytest-files", {**places, "arguments": [], "seconds": 100})
    assert answers == [{"files": {"a_test.py": True}, "failed": []}]
