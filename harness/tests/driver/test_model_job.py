"""A saved model's job: its cases, what should stop them, and what they are fed."""

import json
from unittest import SkipTest

import numpy as np
import pytest
from irmatrix._model.inputs import Inputs
from irmatrix._model.job import Job, KnownFailure, Unsupported, obstacles
from irmatrix._tools.model_inputs import check_inputs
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
    job = {
        **dict.fromkeys(["given", "seed", "rtol", "atol", "interpreters"]),
        "models": [],
        "task": task,
    }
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


@pytest.fixture
def arrays(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("x.npy", np.full([1, 3, 1], -2.0))
    np.save("a=b.npy", np.ones([1, 3, 2], "int8"))
    np.save("complex.npy", np.ones([1, 3, 1], "complex64"))
    np.save("objects.npy", np.array([None]))
    np.savez("one.npz", np.ones([1, 3, 4]))
    np.savez_compressed("both.npz", x=np.ones([2, 3, 5]), ids=np.ones([2, 5], "uint8"))
    np.savez("none.npz")
    (tmp_path / "cut.npy").write_bytes((tmp_path / "x.npy").read_bytes()[:-1])
    (tmp_path / "text.npy").write_text("1 2 3")


def give(words, *inputs):
    shapes = [word for word in words.split() if ".np" not in word]
    files = [word for word in words.split() if ".np" in word]
    return check_inputs({"shapes": shapes, "files": files, "inputs": [list(inputs)]})


def fed(words, *inputs):
    job = dict.fromkeys(["seed", "rtol", "atol", "interpreters"])
    job.update(task="check", models=[{"inputs": inputs}], given=give(words, *inputs))
    with open("job", "w") as file:
        json.dump(job, file)
    (model,) = Job("job").models
    return Inputs(model["inputs"], seed=0).arrays(model)


@pytest.mark.parametrize(
    ("words", "inputs", "shapes"),
    [
        ("2x3x9", [X], [(2, 3, 9)]),
        ("ids=4,5", [X, IDS], [(1, 3, 32), (4, 5)]),
        ("x=x.npy ids=4,5", [X, IDS], [(1, 3, 1), (4, 5)]),
        ("a=b.npy", [X], [(1, 3, 2)]),
        ("one.npz", [X], [(1, 3, 4)]),
        ("both.npz", [X, IDS], [(2, 3, 5), (2, 5)]),
        ("ids=both.npz", [X, IDS], [(1, 3, 32), (2, 5)]),
    ],
)
def test_what_the_user_gives_goes_to_its_input(arrays, words, inputs, shapes):
    found = [(array.shape, array.dtype) for array in fed(words, *inputs).values()]
    assert found == [(shape, tensor["dtype"]) for shape, tensor in zip(shapes, inputs)]


def test_bfloat16_is_fed_as_its_bits(arrays):
    assert fed("x.npy", {**X, "dtype": "bfloat16"})["x"].ravel().tolist() == [0xC000] * 3


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("x=2,three", "'three' is not a size"),
        ("x=1,-3,1", "'-3' is not a size"),
        ("x=2,3", "--shape x=2,3 does not fit the input x, which is float32 [-1, 3, -1]"),
        ("x=2,4,1", "does not fit"),
        ("y=2,3", "--shape y=2,3 names no input"),
        ("x.npy", "--input x.npy names no input"),
        ("ids=one.npz", "which is float64 [1, 3, 4], does not fit the input ids"),
        ("x=complex.npy", "does not fit"),
        ("y=both.npz", "none is called y"),
        ("x=objects.npy", "holds object, not numbers, and is never unpickled"),
        ("none.npz", "holds no array"),
        ("x=cut.npy", "cut short"),
        ("x=text.npy", "numpy.save"),
        ("x=absent.npy", "absent.npy: No such file"),
    ],
)
def test_what_suits_no_input_is_refused(arrays, words, reason):
    assert reason in give(words, X, IDS)
