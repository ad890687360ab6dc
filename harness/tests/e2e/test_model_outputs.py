"""A saved model's outputs against its unoptimised graph, another column or another export."""

import json
import re
import shutil
import subprocess

import pytest
from model_files import MODELS, SHARED_MODELS, inspect, run_script, scale_weight
from project import NEW, OLD, paddle_python

LEGACY = ["two_acts", "huge", "branches", "linear", "fill_zeros_like"]
PIR = [
    *("upsample", "float64", "branches", "linear", "linear_scaled", "faint", "dead"),
    *("dead_below_one", "random", "needs_64"),
]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("graphs")
    for version, kind, names in [(OLD, "legacy", LEGACY), (NEW, "pir", PIR)]:
        paths = [f"{kind}/{name}" for name in names]
        pir = str(int(kind == "pir"))
        assert run_script("model_graphs.py", folder, version, "save", *paths, pir=pir) == paths
    return folder


def check(project, model, *options, status):
    return project.irmatrix("model", "check", model, "--mode", "pir", *options, status=status)


def diff(project, *arguments, status):
    return json.loads(
        project.irmatrix("model", "diff", *arguments, "--outputs", "--json", status=status).out
    )


def with_numpy(project, code):
    subprocess.run(
        [paddle_python(NEW), "-c", f"import numpy as np\n{code}"], cwd=project.root, check=True
    )


def test_a_sound_pir_model_is_green(project):
    check(project, MODELS / "pir/tiny", status=0)
    assert sorted(project.verdicts().values()) == ["pass", "pass", "pass", "unsupported"]
    assert project.verdicts()["Model.test_paddle_load"] == "unsupported"


def test_a_fusion_that_drops_an_op_is_found_with_its_pass(project, saved):
    out = project.irmatrix(
        "model", "convert", saved / "legacy/two_acts", "--to", "pir", "-o", "m", status=0
    ).out
    assert "except in the default predictor" in out and "fc_activation_fuse_pass" in out
    check(project, "m", status=1)
    assert project.verdicts()["Model.test_jit_load"] == "pass"
    cell = project.cell(case="Model.test_predictor")
    assert cell["verdict"] == "fail" and cell["cause"]["id"] == "predictor-onednn"
    assert cell["difference"]["op"]["type"] == "onednn_op.fc"
    assert "config.delete_pass('fc_activation_fuse_pass')" in cell["cause"]["cure"]


@pytest.mark.parametrize(("name", "shape"), [("upsample", [1, 3, 8, 8]), ("float64", [1, 2, 4, 4])])
def test_a_predictor_that_fails_gets_code_that_mends_it(project, saved, name, shape):
    out = check(project, saved / "pir" / name, "-k", "predictor", status=1).out
    cause = project.cell()["cause"]
    assert "guessed-shape" not in out and f"Paddle {NEW} fails" in cause["summary"]
    assert "oneDNN" in cause["summary"] and "config.disable_mkldnn()" in cause["cure"]
    with_numpy(
        project,
        f"""
from paddle import inference
config = inference.Config("{saved}/pir/{name}.json", "{saved}/pir/{name}.pdiparams")
{cause["cure"].partition("add: ")[2]}
running = inference.create_predictor(config)
ones = np.ones({shape}, "float{64 if name == "float64" else 32}")
running.get_input_handle("x").copy_from_cpu(ones)
running.run()
""",
    )


def test_a_constant_that_translation_spoils_is_named_with_a_way_on(project, saved):
    project.irmatrix("model", "convert", saved / "legacy/huge", "--to", "pir", "-o", "m", status=1)
    cause = project.cell()["cause"]
    assert (
        "fill_constant" in cause["summary"]
        and "1e+200 in the legacy model becomes inf" in cause["summary"]
    )
    assert "Keep the legacy model" in cause["cure"]
    assert not (project.root / "m.json").exists()


def test_a_failed_translation_names_its_op(project):
    project.irmatrix(
        "model", "convert", MODELS / "paddle2/branch", "--to", "pir", "-o", "m", status=1
    )
    assert re.search(
        "read back conditional_block, op 5.*assign_value", project.cell()["cause"]["summary"]
    )


def test_the_op_at_which_two_columns_part(project, saved):
    for name in ("legacy/branches.pdmodel", "legacy/branches.pdiparams"):
        shutil.copy(saved / name, project.root)
    project.irmatrix("model", "convert", "branches", "--to", "pir", "-o", "pir/branches", status=0)
    graph = (project.root / "pir/branches.json").read_bytes()
    project.write("branches.json", graph.replace(b"1.sin", b"1.tanh"))
    project.irmatrix("model", "check", "branches", "-k", "_load", "-k", "inference", status=1)
    for case in ("Model.test_jit_load", "Model.test_load_inference_model"):
        cell = project.cell(case=case, mode="pir")
        difference = cell["difference"]
        assert (difference["op"]["type"], difference["counterpart"]["type"]) == (
            "pd_op.tanh",
            "sin",
        )
        errors = {number: error for number, error, _ in difference["errors"]}
        assert max(error for at, error in errors.items() if at < difference["op"]["number"]) < 1e-6
        assert errors[difference["op"]["number"]] > 0.01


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
    assert diff(project, pair[0], saved / "pir/linear", status=0)["same"] is True
    assert not project.reports.exists()


def test_each_export_runs_under_a_paddle_that_can_load_it(project, saved):
    removed = saved / "legacy/fill_zeros_like"
    assert diff(project, removed, removed, status=0)["a_paddle"] == OLD
    found = diff(
        project, saved / "pir/linear", saved / "legacy/linear", "--paddle", f"{OLD},{NEW}", status=0
    )
    assert found["a_paddle"] == NEW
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


def test_a_comparison_that_zeros_would_pass_is_no_agreement(project, saved):
    check(project, saved / "pir/dead", "-k", "predictor", status=None)
    assert project.cell()["verdict"] == "skip" and "--input" in project.cell()["message"]
    check(project, saved / "pir/dead_below_one", "-k", "predictor", status=0)
    assert project.cell()["verdict"] == "pass"
    with_numpy(
        project,
        "np.save('big.npy', np.full([2, 8], 2e3)); np.savez('big.npz', x=np.full([3, 8], 1005))",
    )
    for given in ("x=big.npy", "big.npy", "big.npz"):
        check(project, saved / "pir/dead", "-k", "predictor", "--input", given, status=0)
        assert project.cell()["verdict"] == "pass"
    found = diff(project, saved / "pir/dead", saved / "pir/dead", "--input", "big.npz", status=0)
    assert found["outputs"][0]["scale"] == 5


def test_bad_arrays_are_refused_and_never_unpickled(project, saved):
    with_numpy(
        project,
        """
class Trap:
    def __reduce__(self): return open, ("sprung", "w")
np.save("objects.npy", np.array([[Trap()] * 8])); np.save("short.npy", np.ones([2, 7]))
np.savez("other.npz", y=np.ones([1, 8]))
open("cut.npy", "wb").write(open("short.npy", "rb").read()[:-9])
""",
    )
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


def test_a_random_model_is_not_called_wrong(project, saved):
    check(project, saved / "pir/random", status=None)
    assert set(project.verdicts().values()) <= {"skip", "pass", "unsupported"}


def test_a_guessed_shape_is_blamed_only_if_another_works(project, saved):
    check(project, saved / "pir/needs_64", "-k", "predictor", status=1)
    assert "--shape x=1,64" in project.cell()["cause"]["cure"]
    check(project, saved / "pir/needs_64", "-k", "predictor", "--shape", "x=1,64", status=0)
