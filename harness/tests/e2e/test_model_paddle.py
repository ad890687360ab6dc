"""The C readers and converter against real Paddle."""

import csv

import pytest
from model_files import MODELS, SHARED_MODELS, finding, inspect, run_script
from project import IRMATRIX, NEW, OLD

pytestmark = pytest.mark.xdist_group("models")
needs_shared = pytest.mark.skipif(not SHARED_MODELS.is_dir(), reason="no published models here")


def oracle(project, version, *arguments, pir="0"):
    return run_script("e2e/model_oracle.py", project.root, version, *arguments, pir=pir)


def convert(project, path, target, prefix):
    project.irmatrix("model", "convert", path, "--to", target, "-o", prefix, status=0)


def assert_parameters_equal_paddles(project, graphs, pir="0"):
    for graph, theirs in zip(graphs, oracle(project, NEW, "loaded_parameters", *graphs, pir=pir)):
        params = inspect(project, graph, "--checksums")["params"]
        assert theirs
        assert {
            one["name"]: [one["dtype"], one["shape"], one["sha256"]] for one in params
        } == theirs


@pytest.mark.parametrize(("pattern", "pir"), [("legacy/*.pdmodel", "0"), ("pir/[mt]*.json", "1")])
def test_parameters_equal_paddles_bit_for_bit(project, pattern, pir):
    assert_parameters_equal_paddles(project, sorted(MODELS.glob(pattern)), pir)


@needs_shared
def test_published_models(project):
    with_params, converted = [], []
    for row in csv.DictReader((SHARED_MODELS / "SOURCES.tsv").open(), delimiter="\t"):
        found = inspect(project, SHARED_MODELS / row["name"])
        version = "absent" if found["version"] is None else str(found["version"])
        storage = found["params_storage"].replace("none", "no") + "+info" * bool(found["info_path"])
        assert [("pir-" if found["format"] == "pir" else "") + version, storage] == [
            row["program_version"],
            row["has_params"],
        ]
        assert all(found[key] == int(row[key]) for key in ("blocks", "ops", "vars")), row["name"]
        if storage != "no":
            with_params.append(found["path"])
        if found["format"] == "legacy" and not {"assign_value", "set_value"} & {
            *found["op_counts"]
        }:
            convert(project, found["path"], "scalar", row["name"])
            converted += [found["path"], f"{row['name']}.pdmodel"]
    assert len(with_params) == 5
    assert_parameters_equal_paddles(project, with_params)
    assert set(oracle(project, NEW, "same_messages", *converted)) == {True}


def filled(op):
    return {name: elements for name, (_, elements) in op.items() if elements}


def expected_difference(op, dtype, target):
    """Where Paddle's converter is at fault: the lists that ours fills, and the one that it does."""
    assigns = op == "assign_value"
    if target == "scalar":
        left_behind = {"float64": "fp64_values", "int8": "int8_values"}.get(dtype)
        return (["values"], left_behind) if assigns and left_behind else None
    if dtype in ("int8", "uint8") and assigns:
        return ["int32_values", "int8_values"], "int64_values"
    if dtype in ("int8", "uint8", "int16", "int32"):
        return ["int32_values"], "int64_values"
    if assigns:
        return (["fp32_values", "fp64_values"], "fp32_values") if dtype == "float64" else None
    lists = {"float16": "fp16_values", "bfloat16": "fp32_values", "float32": "fp32_values"}
    return ([lists[dtype]], "fp64_values") if dtype in lists else None


def test_converter_agrees_with_paddles_but_for_its_faults(project):
    trials = oracle(project, NEW, "convert_generated", IRMATRIX)
    assert len(trials) == 54
    for trial in trials:
        key = op, dtype, target = trial["op"], trial["dtype"], trial["to"]
        lossy = "complex" in dtype or key == ("assign_value", "float64", "no-scalar")
        assert trial["refused"] == lossy, key
        assert (trial["theirs"] is None) == ("complex" in dtype), key
        assert len(trial["ours"]) == 3 and all(map(filled, trial["ours"])), key
        for ours, theirs in zip(trial["ours"], trial["theirs"] or []):
            difference = expected_difference(op, dtype, target)
            if not difference:
                assert ours == theirs, key
                continue
            our_lists, their_list = difference
            assert sorted(filled(ours)) == our_lists, key
            # A Scalar is (kind, b, i, r), and the fields that its kind does not use are zero.
            numbers = filled(ours)[our_lists[0]]
            if target == "scalar":
                numbers = [
                    scalar.strip("()").split(", ")[2 + ("float" in dtype)] for scalar in numbers
                ]
            assert filled(theirs) == {their_list: numbers}, key


def test_converted_models_run_in_the_other_paddle(project):
    oracle(project, NEW, "save_constants", "int32", "float32")
    oracle(project, OLD, "save_constants", "float64")
    for dtype in ("int32", "float32"):
        assert {"assign_value", "set_value"} <= {*inspect(project, dtype)["op_counts"]}
        assert "--to no-scalar" in finding(inspect(project, dtype), "scalar-assign-value")
        convert(project, dtype, "no-scalar", "down/")
    assert "--to scalar" in finding(inspect(project, "float64"), "typed-list-dropped")
    convert(project, "float64", "scalar", "up/")
    convert(project, "float64", "no-scalar", "down/")

    down = {f"down/{dtype}": [7, 6] for dtype in ("int32", "float32", "float64")}
    in_old = {"int32": "fails", "float32": "fails", **down}
    in_new = {"float64": "fails", "up/float64": [7, 6], **down}
    assert oracle(project, OLD, "run", *in_old) == in_old
    assert oracle(project, NEW, "run", *in_new) == in_new
