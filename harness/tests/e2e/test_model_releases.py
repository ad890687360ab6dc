"""What `model inspect` predicts for each release of Paddle, against real loads."""

import pytest
from model_files import finding, inspect, run_script
from project import NEW, OLD, RELEASES

LEGACY_GRAPHS = [
    "plain",
    "fill_zeros_like",
    "copysign",
    "masked_fill",
    "pool",
    "leaky_relu",
    "kthvalue",
]
PIR_GRAPHS = [
    *("plain", "copysign", "masked_fill", "median", "std", "kthvalue", "pool", "expand_as"),
    *("repeat_interleave", "leaky_relu", "softplus", "group_norm", "interp_by_size"),
    *("interp_by_factor", "nan", "infinity"),
]


def graphs(project, version, action, paths, pir):
    return run_script("model_graphs.py", project.root, version, action, *paths, pir=str(int(pir)))


def is_predicted_to_load(model, version, pir):
    (row,) = [
        one for one in model["loads"] if version.startswith(one["paddle"]) and one["pir_api"] == pir
    ]
    return not row["obstacles"]["load_inference_model"]


@pytest.mark.parametrize("pir", [False, True], ids=["legacy", "pir"])
@pytest.mark.slow
def test_predictions_hold_in_every_release(project, pir):
    names = PIR_GRAPHS if pir else LEGACY_GRAPHS
    saved = [
        path
        for writer in RELEASES[pir:]
        for path in graphs(project, writer, "save", [f"{writer}/{name}" for name in names], pir)
    ]
    assert {path.split("/")[1] for path in saved} == set(names)
    models = {path: inspect(project, path) for path in saved}
    wrong = []
    for reader in RELEASES[pir:]:
        loaded = graphs(project, reader, "load", saved, pir)
        assert 0 < len(loaded) < len(saved)
        wrong += [
            f"{path} {'loads' if path in loaded else 'fails'} in {reader}"
            for path, model in models.items()
            if is_predicted_to_load(model, reader, pir) != (path in loaded)
        ]
    assert not wrong
    if not pir:
        removed = finding(models[f"{OLD}/fill_zeros_like"], "op-removed")
        assert "Paddle 3.0 has dropped the built-in op fill_zeros_like" in removed


@pytest.mark.xdist_group("models")
def test_the_cure_for_a_nan_constant_works(project):
    graphs(project, NEW, "save", ["nan"], pir=True)
    assert '"VD":"NaN" with "VD":"NAN"' in finding(inspect(project, "nan"), "pir-nan-constant")
    project.write(
        "nan.json", (project.root / "nan.json").read_bytes().replace(b'"VD":"NaN"', b'"VD":"NAN"')
    )
    assert not finding(inspect(project, "nan"), "pir-nan-constant")
    assert graphs(project, NEW, "load", ["nan"], pir=True) == ["nan"]
