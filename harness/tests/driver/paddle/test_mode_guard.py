"""A case that leaves its IR does not take the next one with it."""

import os

import paddle
from irmatrix._modes import ModeGuard, current_name


def test_a_case_that_stays_in_the_old_ir_is_seen_and_undone(monkeypatch):
    monkeypatch.setenv("OF_THE_COLUMN", "1")
    program, guard = paddle.static.Program, ModeGuard(["OF_THE_COLUMN"], restores=True)
    assert current_name() == "pir" and not guard.settle()
    paddle.pir_utils.OldIrGuard().__enter__()
    del os.environ["OF_THE_COLUMN"]
    assert current_name() != "pir" and paddle.static.Program is not program
    assert guard.settle()
    assert current_name() == "pir" and paddle.static.Program is program
    assert os.environ["OF_THE_COLUMN"] == "1" and not guard.settle()
