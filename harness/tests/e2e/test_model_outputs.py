"""`model diff --outputs`, which runs two exports on the same inputs, and the user's own arrays."""

import json
import shutil

import numpy as np
import pytest
from model_files import SHARED_MODELS, inspect, save_graphs, scale_weight
from project import NEW, OLD

pytestmark = pytest.mark.xdist_group("models")


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("graphs")
    save_graphs(folder, OLD, "legacy", "branches linear fill_zeros_like")
    save_graphs(folder, NEW, "pir", "branches linear linear_scaled faint dead")
    return folder


def check(project, model, *options, status):
    return project.irmatrix("model", "check", model, "--mode", "pir", *options, status=status)


def diff(project, *arguments, status):
    return json.loads(
        project.irmatrix("model", "diff", *arguments, "--outputs", "--json", status=status).out
    )


@pytest.mark.parametrize(("kind", "paddle"), [("legacy", OLD), ("legacy", NEW), ("pir", NEW)])
def test_a_changed_weight_is_traced_through_lists_of_tensors(project, saved, kind, paddle):
    shutil.copytree(saved / kind, project.root / "changed")
    model = inspect(project, project.root / "changed/branches")
    weight = model["params"][3]["name"]  # of the branch that is split off again
    scale_weight(model, weight, 1.01)
    found = diff(
        project, saved / kind / "branches", "changed/branches", "--paddle", paddle, status=1
    )
    assert found["same"] is False and found["first_op"]["changed_parameters"] == [weight]
    assert "matmul" in found["first_op"]["type"] and 0 < found["first_op"]["error"] < 0.1


PUBLISHED = [
    (name, pir) for name in ("conv_bn_relu", "uci_housing", "ocr_v2_cls") for pir in (False, True)
]


@pytest.mark.skipif(not SHARED_MODELS.is_dir(), reason="no published models here")
@pytest.mark.slow
@pytest.mark.parametrize(("name", "pir"), [*PUBLISHED, ("mtcnn_pnet", False)])
def test_a_changed_weight_of_a_published_model(project, name, pir):
    original = SHARED_MODELS / name
    if pir:
        project.irmatrix("model", "convert", original, "--to", "pir", "-o", "pir/m", status=0)
        original = project.root / "pir"
    changed = shutil.copytree(original, project.root / "changed", copy_function=shutil.copyfile)
    paddles = ["--paddle", NEW if pir else f"{OLD},{NEW}"]
    # Against the legacy model, so that the two traces are of different graphs.
    assert diff(project, SHARED_MODELS / name, changed, *paddles, status=0)["same"] is True
    model = inspect(project, changed)
    weights = [param["name"] for param in model["params"] if len(param["shape"]) > 1]
    weight = weights[len(weights) // 2]
    scale_weight(model, weight, -2)
    for reference in {original, SHARED_MODELS / name}:
        op = diff(project, reference, changed, *paddles, status=1)["first_op"]
        assert op["changed_parameters"] == [weight] and weight in op["inputs"]


def test_two_exports_with_equal_parameters_and_other_outputs(project, saved):
    pair = [saved / "legacy/linear", saved / "pir/linear_scaled"]
    project.irmatrix("model", "diff", *pair, status=0)
    out = project.irmatrix("model", "diff", *pair, "--outputs", status=1).out
    assert "The first op that differs is pd_op.scale" in out
    assert not project.reports.exists()


def test_each_export_runs_under_a_paddle_that_can_load_it(project, saved):
    removed = saved / "legacy/fill_zeros_like"
    assert diff(project, removed, removed, status=0)["a_paddle"] == OLD
    found = diff(
        project, saved / "pir/linear", saved / "legacy/linear", "--paddle", f"{OLD},{NEW}", status=0
    )
    assert found["a_paddle"] == NEW and found["same"] is True
    refusal = project.irmatrix(
        "model", "diff", removed, removed, "--outputs", "--paddle", NEW, status=2
    )
    assert f"A does not run under Paddle {NEW}" in refusal.err and "fill_zeros_like" in refusal.err


def test_errors_are_judged_against_the_outputs_own_scale(project, saved):
    shutil.copytree(saved / "pir", project.root / "changed")
    scale_weight(inspect(project, project.root / "changed/faint"), "linear_0.w_0", 2)
    assert diff(project, saved / "pir/faint", "changed/faint", status=1)["same"] is False
    assert (
        diff(project, saved / "pir/faint", "changed/faint", "--atol", "1e-5", status=5)["same"]
        is None
    )


def test_real_data_lets_a_model_be_compared_that_gives_zeros_otherwise(project, saved):
    np.save(project.root / "big.npy", np.full([2, 8], 2e3))
    np.savez(project.root / "big.npz", x=np.full([3, 8], 1005))
    check(project, saved / "pir/dead", "-k", "predictor", "--input", "x=big.npy", status=0)
    assert project.cell()["verdict"] == "pass"
    found = diff(project, saved / "pir/dead", saved / "pir/dead", "--input", "big.npz", status=0)
    assert found["outputs"][0]["scale"] == 5


class Trap:
    def __reduce__(self):
        return open, ("sprung", "w")


def test_bad_arrays_are_refused_and_never_unpickled(project, saved):
    np.save(project.root / "objects.npy", np.array([[Trap()] * 8]))
    np.save(project.root / "short.npy", np.ones([2, 7]))
    np.savez(project.root / "other.npz", y=np.ones([1, 8]))
    project.write("cut.npy", (project.root / "short.npy").read_bytes()[:-9])
    project.write("text.npy", "1 2 3")
    causes = {
        "objects.npy": "never unpickled",
        "x=short.npy": "float64 [2, 7], does not fit the input x, which is float32 [-1, 8]",
        "other.npz": "the array y of --input other.npz names no input",
        "cut.npy": "cut short",
        "text.npy": "numpy.save",
        "x=absent.npy": "absent.npy: No such file",
    }
    for given, cause in causes.items():
        assert cause in check(project, saved / "pir/dead", "--input", given, status=2).err
    assert not project.reports.exists() and not (project.root / "sprung").exists()
