"""A column is supported only if Paddle is in the IR that its variables ask for."""

import pytest
from irmatrix._modes import IR_FLAGS, read_flag
from irmatrix._worker.support import check_flags


@pytest.mark.parametrize("name", IR_FLAGS)
def test_a_variable_that_paddle_does_not_honour_is_named(monkeypatch, name):
    monkeypatch.setenv(name, str(read_flag(name)))
    assert check_flags() is None
    opposite = int(not read_flag(name))
    monkeypatch.setenv(name, str(opposite))
    outcome = check_flags()
    assert outcome.verdict == "unsupported"
    assert f"does not honour {name}={opposite}" in outcome.message
