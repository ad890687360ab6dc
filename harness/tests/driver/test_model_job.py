"""A saved model's job: its cases, what should stop them, and what they are fed."""

import json
from unittest import SkipTest

import numpy as np
import pytest
from irmatrix._model.inputs import Inputs
from irmatrix._model.job import KnownFailure, Unsupported, obstacles
from irmatrix._worker.loaders import choose
from irmatrix._worker.loaders.model import outcome_of


@pytest.mark.parametrize(
    ("task", "names"),
    [
        ("check", ["jit_load", "load_inference_model", "paddle_load", "predictor"]),
        ("translate", ["translation"]),
    ],
)
def test_the_cases_are_listed_without_paddle(child, task, names):
    job = {**dict.fromkeys(["models", "seed", "rtol", "atol", "interpreters"]), "task": task}
    request, _ = child("test_m.model.json", json.dumps(job), kind="model")
    listed = choose.list_without_import(request)
    assert listed == [{"name": f"Model.test_{name}", "group": "Model"} for name in names]


@pytest.mark.parametrize(
    ("version", "place"),
    [("2.5.2", 0), ("2.6.2", 0), ("3.0.0", 2), ("3.2.2", 2), ("3.10.0", 4), ("0.0.0", 4)],
)
def test_a_release_has_the_obstacles_of_the_last_known_one_before_it(version, place):
    columns = [(paddle, pir) for paddle in ("2.6", "3.0", "3.3") for pir in (False, True)]
    rows = [
        {"paddle": paddle, "pir_api": pir, "obstacles": {"predictor": [at]}}
        for at, (paddle, pir) in enumerate(columns)
    ]
    for pir in (False, True):
        assert obstacles({"loads": rows}, "predictor", version, pir) == [place + pir]


def test_how_a_case_ends():
    errors = [SkipTest(), Unsupported(), AssertionError(), OSError()]
    assert [outcome_of(one).verdict for one in errors] == ["skip", "unsupported", "fail", "error"]
    known = KnownFailure(["outputs differ", "Cure: none"], {"id": "op-differs"})
    known.__cause__ = OSError("from Paddle")
    outcome = outcome_of(known)
    assert (outcome.verdict, outcome.causes) == ("fail", ["AssertionError: outputs differ"])
    assert "Cure: none" in outcome.message and "from Paddle" in outcome.message
    assert outcome.facts["known"]["cause"]["id"] == "op-differs"


X = {"name": "x", "dtype": "float32", "shape": [-1, 3, -1]}
IDS = {"name": "ids", "dtype": "int64", "shape": [-1, 5]}


def test_two_models_get_the_same_inputs_by_name_or_else_by_position():
    inputs = Inputs([X, IDS], seed=0)
    first = inputs.arrays({"inputs": [X, IDS]})
    assert (first["x"].shape, first["x"].dtype, first["ids"].shape) == (
        (1, 3, 32),
        "float32",
        (1, 5),
    )
    assert inputs.guessed_shapes() == ["x=1,3,32"]
    assert np.array_equal(inputs.arrays({"inputs": [IDS, X]})["x"], first["x"])
    assert np.array_equal(inputs.arrays({"inputs": [{**X, "name": "y"}, IDS]})["y"], first["x"])
    assert not np.array_equal(Inputs([X], seed=1).arrays({"inputs": [X]})["x"], first["x"])


def test_a_given_array_takes_the_inputs_dtype_and_is_never_unpickled(tmp_path):
    np.savez(tmp_path / "a.npz", x=np.array([1.0, -2.0]), objects=np.array([None]))

    def fed(key, dtype):
        given = {**X, "dtype": dtype, "source": {"file": tmp_path / "a.npz", "key": key}}
        return Inputs([given], seed=0).arrays({"inputs": [given]})["x"]

    assert fed("x", "float16").dtype == "float16"
    assert fed("x", "bfloat16").tolist() == [0x3F80, 0xC000]
    with pytest.raises(ValueError, match="pickle"):
        fed("objects", "float32")
