"""The seeds and the log of --compare-values, and what irmatrix.same hands over."""

import random
import struct
from pathlib import Path

import irmatrix
import numpy as np
import pytest
from irmatrix import _channel
from irmatrix._worker.reporter import Step
from irmatrix._worker.values import value_log
from irmatrix._worker.values.call_sites import CallSite
from irmatrix._worker.values.value_log import BUCKET, STREAM, SUMMARY, WHOLE, Array, ValueLog
from irmatrix._worker.values.watcher import Watcher

SITE = CallSite("key", "/a.py", 1, "x.numpy()")


@pytest.fixture
def begin_case(child, monkeypatch):
    for module in (random, np.random):  # the watcher replaces these for good
        monkeypatch.setattr(module, "seed", module.seed)
    request, reporter = child(
        "test_a.py", "", values={"seed": 7, "trace": False, "nudge": False, "calls": None}
    )
    reporter.witness.watcher = Watcher(request)
    return lambda: reporter.begin(Step("case", "the case"))


def test_each_case_draws_the_same_whatever_ran_before_it(begin_case):
    draws = set()
    for _ in range(3):
        begin_case()
        draws.add((random.random(), np.random.rand()))
        random.seed()  # with no number, this is not the project choosing its draws
    assert len(draws) == 1


def test_a_generator_that_the_project_has_seeded_is_left_alone(begin_case):
    np.random.seed(3)
    own = np.random.RandomState(3)
    draws = set()
    for _ in range(2):
        begin_case()
        assert np.random.rand() == own.rand()
        draws.add(random.random())
    assert len(draws) == 1


def logged(folder, arrays):
    """The log's report, and its records but for the stream's: form, index, count and numbers."""
    log = ValueLog(str(folder / "log"))
    for array in arrays:
        log.add_exit(SITE, "exit 0", Array(array, array.dtype.name), may_skip=False)
    report, data, records = log.finish(), (folder / "log").read_bytes(), []
    while data:
        form, _, index, count, _, _, text, size = struct.unpack_from("<8I", data)
        if form != STREAM:
            records.append((form, index, count, np.frombuffer(data[32 + text :][:size])))
        data = data[32 + text + size :]
    return report, records


def test_every_value_of_a_long_loop_is_in_exactly_one_record(tmp_path):
    report, records = logged(tmp_path, (np.array([float(step)]) for step in range(5000)))
    assert report["dropped"] == 0 and len(records) < 500
    reached = 0
    for form, index, count, numbers in records:
        last = index + count - 1
        expected = [index] if index < 256 else [index, last, (index + last) / 2]
        assert (form, index) == (WHOLE if index < 256 else BUCKET, reached)
        assert numbers.tolist() == expected
        reached += count
    assert reached == 5000


def test_one_odd_element_shows_in_the_summary_of_a_large_value(tmp_path, monkeypatch):
    monkeypatch.setattr(value_log, "_MAX_STREAM_BYTES", 1000)
    array = np.zeros(6400)
    array[6399] = 100
    _, [(form, _, _, numbers)] = logged(tmp_path, [array])
    assert form == SUMMARY and numbers.tolist() == [0] * 189 + [0, 100, 1]


def test_what_is_not_logged_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(value_log, "MAX_RECORDS", 4)
    report, records = logged(tmp_path, [np.ones(1)] * 10)
    assert (len(records), report["dropped"], report["lost"]) == (3, 7, False)
    assert ValueLog(str(tmp_path / "absent/log")).finish()["lost"]


def test_same_hands_over_the_structure_as_well_as_the_numbers(runner, monkeypatch):
    monkeypatch.setattr(_channel, "_active", runner)
    irmatrix.same("v", {"b": [np.array([1, 2], ">i2"), None], "a": (1.5, 2)}, atol=1)
    (message,) = runner.messages
    assert (message["rtol"], message["atol"]) == (None, 1)
    assert [(part["path"], part.get("storage") or part["text"]) for part in message["parts"]] == [
        ("v", "the keys ['a', 'b']"),
        ("v['a']", "float64"),
        ("v['b']", "a sequence of 2"),
        ("v['b'][0]", "int16"),
        ("v['b'][1]", "None"),
    ]
    assert Path(runner.files + ".value").read_bytes() == struct.pack("<2d2h", 1.5, 2, 1, 2)


def test_same_refuses_what_would_always_agree():
    with pytest.raises(TypeError, match=r"cannot compare v\[0\], a object"):
        irmatrix.same("v", [object()])
    with pytest.raises(ValueError, match="finite"):
        irmatrix.same("v", 1.0, rtol=float("inf"))
