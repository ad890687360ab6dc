import os
import sys

import pytest
from irmatrix._channel import Channel
from irmatrix._worker.reporter import Reporter
from irmatrix._worker.steps.failures import Failures


class Runner(Channel):
    """The other end of a child's channel. It keeps each message, and picks every case."""

    def __init__(self, folder):
        self.files = str(folder / "child")
        self.messages = []
        self.picks = lambda name: True

    def in_own_process(self):
        return True

    def ask(self, event, **fields):
        self.messages.append({"event": event, **fields})
        if event != "collected":
            return {}
        return {"run": [at for at, case in enumerate(fields["cases"]) if self.picks(case["name"])]}

    def results(self):
        """Each result by who gets it: a case's name, or a row's in brackets."""
        found, names, takers = {}, [], ["[]"]
        for message in self.messages:
            if message["event"] == "collected":
                names = [case["name"] for case in message["cases"]]
            elif message["event"] == "step":
                takers = [names[at] for at in message["cases"]] or [f"[{message['row']}]"]
            elif message["event"] == "result":
                found.update(dict.fromkeys(takers, message))
        return found

    def verdicts(self):
        return {name: result["verdict"] for name, result in self.results().items()}


@pytest.fixture
def runner(tmp_path):
    return Runner(tmp_path)


@pytest.fixture
def child(tmp_path, runner, monkeypatch):
    """Writes a file, and returns a request for it with a reporter. What it imports is undone."""
    monkeypatch.setattr(Reporter, "catch_stacks", lambda self: None)  # pytest has faulthandler
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    monkeypatch.setattr(sys, "argv", ["file"])
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    monkeypatch.chdir(tmp_path)
    # A step sets these for good.
    monkeypatch.setattr(os, "environ", {**os.environ, "PYTHONPATH": ""})
    monkeypatch.setattr(Failures, "watch_workers", lambda self: None)

    def make(name, text, **changes):
        (tmp_path / name).write_text(text)
        request = {
            "file": str(tmp_path / name),
            "root": str(tmp_path),
            "files": runner.files,
            "cov_data": str(tmp_path / "cov"),
            "kind": "python",
            "loader": "auto",
            "arguments": [],
            "pytest_configured": False,
            "pytest_arguments": [],
            "dump_signal": 0,
            **changes,
        }
        return request, Reporter(runner, request)

    yield make
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__")).startswith(str(tmp_path) + os.sep):
            del sys.modules[name]
