"""What the runner is told of a failure."""

import itertools
import json

import pytest
from irmatrix._base.errors import cause_of
from irmatrix._base.wire import encode_line
from irmatrix._worker.outcome import Outcome, from_exception, worst


def test_a_failure_is_hidden_by_nothing_else_in_its_case():
    milder = [Outcome("pass"), Outcome("skip"), Outcome("error", mark=""), Outcome("pass", mark="")]
    for outcomes in itertools.permutations([*milder, Outcome("fail", "real")]):
        assert worst(list(outcomes)) == Outcome("fail", "real")
    assert worst([Outcome("skip"), Outcome("pass")]).verdict == "pass"


def test_each_failure_keeps_its_cause_so_that_one_xfail_cannot_cover_another():
    found = worst([Outcome("fail", "a\ntrace"), Outcome("error", "b", ["B"]), Outcome("fail", "a")])
    assert (found.verdict, found.causes) == ("error", ["B", "a"])
    many = worst([Outcome("fail", str(number)) for number in range(150)])
    assert many.causes[99:] == ["99", "50 more failures"]


class Unprintable(Exception):
    def __str__(self):
        raise TypeError


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (KeyError(), "KeyError"),
        (AssertionError("\nNot equal\n\nx: 1"), "AssertionError: Not equal"),
        (OSError("C++ frames\nError Message Summary:\n----\nno kernel"), "OSError: no kernel"),
        (ValueError('In user code:\n File "a", line 1\nValueError: bad'), "ValueError: bad"),
        (Unprintable(), "Unprintable: (a message that cannot be printed)"),
    ],
)
def test_the_cause_is_the_line_that_matters(error, cause):
    assert cause_of(error) == cause


def test_frames_leave_out_the_driver_and_all_but_one_turn_of_a_recursion():
    def descend(depth):
        return descend(depth - 1) if depth else worst([])

    with pytest.raises(ValueError) as caught:
        descend(20)
    outcome = from_exception("error", caught.value)
    assert [frame["function"] for frame in outcome.frames][1:] == ["descend"]
    assert "outcome.py" not in outcome.message.replace(__file__, "")


def test_any_text_reaches_the_runner_as_one_line_of_utf8():
    line = encode_line({"message": ["a\0b\n\udc80层"]})
    assert line.count(b"\n") == 1
    assert json.loads(line.decode()) == {"message": ["a\\x00b\n\\udc80层"]}
