"""What an import may not do if its process is to be forked for several files."""

import os
import random
import sys
from contextlib import ExitStack
from threading import Timer

import paddle
import pytest
from irmatrix._worker import tracing
from irmatrix._worker.shared.hazards import Hazards


@pytest.fixture
def hazard_of(tmp_path, monkeypatch):
    """Runs code as a module of the project's. It hands `undo` what ends its effect."""
    (tmp_path / "log").touch()
    monkeypatch.setattr(tracing, "log_everything_again", lambda log: None)  # no tracer is loaded
    monkeypatch.setattr(sys, "argv", [""])
    monkeypatch.chdir(tmp_path)

    def find(code):
        with ExitStack() as stack:
            hazards = Hazards(str(tmp_path / "log"), uses_pytest=False, wrapped=[])
            names = {"os": os, "sys": sys, "paddle": paddle, "random": random, "Timer": Timer}
            exec(compile(code, "/project/a.py", "exec"), {**names, "undo": stack.callback})
            return hazards.found()[0]

    return find


@pytest.mark.parametrize(
    ("code", "hazard"),
    [
        ("class Net(paddle.nn.Layer): pass", None),
        ("os.system('true')", None),
        ("undo(os.waitpid, os.posix_spawnp('true', ['true'], os.environ), 0)", "starts a process"),
        (
            "t = Timer(1000, print); t.start(); undo(t.join); undo(t.cancel)",
            "starts a thread",
        ),
        ("undo(open(os.devnull).close)", "keeps a file open"),
        ("random.random()", "seeds or draws random numbers"),
        ("paddle.seed(24680)", "seeds or draws random numbers"),
        ("os.urandom(1)", "draws random numbers"),
        ("os.getpid()", "asks for its process id"),
        ("paddle.enable_static(); undo(paddle.disable_static)", "changes Paddle's mode"),
        ("os.chdir('/')", "changes the working folder"),
        ("sys.argv[0]", "reads sys.argv"),
    ],
)
def test_each_hazard_is_named(hazard_of, code, hazard):
    assert hazard_of(code) == hazard
