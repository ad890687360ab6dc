"""What code may not leave behind if its process is to be forked for several files."""

import mmap
import multiprocessing
import os
import random
import signal
import sys
import uuid
from contextlib import ExitStack
from threading import Timer

import pytest
from irmatrix._worker.shared.hazards import Hazards, generator_states

NAMES = {one.__name__: one for one in (mmap, multiprocessing, os, random, signal, sys, uuid, Timer)}


@pytest.mark.parametrize(
    ("code", "hazard"),
    [
        ("os.system('true')", None),
        ("random.seed(1); random.randrange(9)", None),
        ("open(os.__file__).close(); import logging; logging.makeLogRecord({})", None),
        ("undo(os.waitpid, os.posix_spawnp('true', ['true'], os.environ), 0)", "starts a process"),
        ("t = Timer(1000, print); t.start(); undo(t.join); undo(t.cancel)", "starts a thread"),
        ("undo(open(os.__file__).close)", "keeps a file open"),
        ("undo(mmap.mmap(-1, 8).close)", "makes shared memory"),
        ("undo(id, multiprocessing.Lock())", "makes shared memory"),
        ("signal.alarm(1000); undo(signal.alarm, 0)", "sets a timer"),
        ("random.randint(1, 9)", "draws random numbers without a seed"),
        ("uuid.uuid4()", "makes a unique name"),
        ("import secrets; secrets.token_hex()", "makes a unique name"),
        ("sys.argv[1:]; random.SystemRandom().getrandbits(8)", None),
        ("os.getpid()", "asks for its process id"),
        ("os.register_at_fork(before=int)", "acts at a fork"),
        ("sys.argv[0]", "reads sys.argv"),
    ],
)
def test_each_hazard_is_named(tmp_path, monkeypatch, code, hazard):
    """The code runs as a module of the project's. It hands `undo` what ends its effect."""
    (tmp_path / "log").touch()
    monkeypatch.setattr(sys, "argv", [""])
    random.seed()
    with ExitStack() as stack:
        hazards = Hazards(str(tmp_path / "log"), str(tmp_path), generator_states())
        exec(compile(code, "/project/a.py", "exec"), {**NAMES, "undo": stack.callback})
        assert hazards.found() == hazard
