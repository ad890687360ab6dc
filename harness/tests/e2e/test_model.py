"""`irmatrix model` on files alone: paths, findings, bad input, diff and where convert writes."""

import json
import os
import pickle
import resource
import shutil

import pytest
from model_files import MODELS, capped, finding, inspect, record_header, write_pir_model

LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n"


@pytest.fixture
def root(project):
    shutil.copytree(MODELS, project.root, dirs_exist_ok=True)
    return project.root


def refusal(project, *arguments, **options):
    outcome = project.irmatrix("model", *arguments, status=2, **options)
    assert outcome.out == "" and outcome.err.count("\n") == 1, outcome
    return outcome.err


def edit(path, old, new):
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_text_shows_the_model_and_who_loads_it(project, root):
    lines = project.irmatrix("model", "inspect", "legacy/tiny", status=0).out.splitlines()
    assert {
        "format legacy (ProgramDesc), stamped by Paddle 3.3.1",
        "op version set_value 4, which means Scalars",
        "graph 1 block, 8 ops, 11 variables",
        "x float32 [-1, 3]",
        "2 elementwise_add",
        "linear_0.w_0 float32 [3, 2] fc.weight",
        "0 3.0-3.3 yes yes yes yes",
        "1 3.0-3.3 legacy-under-pir legacy-under-pir legacy-under-pir yes",
        "warning: scalar-assign-value",
    } <= {" ".join(line.split()) for line in lines}


def test_path_is_a_file_a_prefix_or_a_folder(project, root):
    def path_of(*arguments):
        return inspect(project, *arguments)["path"]

    (root / "模型 a").mkdir()
    for name in ("legacy/tiny.pdmodel", "pir/tiny.json", "pir/tiny.pdiparams"):
        shutil.copy(root / name, root / "模型 a")
    project.write("模型 a/config.json", "{}")
    for path in ("模型 a", "模型 a/tiny", "模型 a/tiny.pdiparams"):
        assert "choose with --mode" in refusal(project, "inspect", path)
        assert path_of(path, "--mode", "pt") == "模型 a/tiny.pdmodel"
        assert path_of(path, "--mode", "pir") == "模型 a/tiny.json"
    assert "only pir/tiny.json" in refusal(project, "inspect", "pir/tiny", "--mode", "legacy")
    assert "did you mean 'pir'" in refusal(project, "inspect", "pir/tiny", "--mode", "pirr")
    assert "name the file" in refusal(project, "inspect", "legacy")
    assert "no model at absent" in refusal(project, "inspect", "absent")

    (root / "legacy/tiny").mkdir()
    assert "both a folder and the prefix" in refusal(project, "inspect", "legacy/tiny")
    shutil.copy(root / "legacy/tiny.pdmodel", root / "legacy/tiny/graph")
    shutil.copy(root / "legacy/tiny.pdiparams", root / "legacy/tiny/weights")
    named = inspect(project, "legacy/tiny", "--model-filename=graph", "--params-filename=weights")
    assert (named["params_path"], named["params_bytes"]) == ("legacy/tiny/weights", 32)


def test_parameters_in_a_file_each(project, root):
    combined = (root / "legacy/tiny.pdiparams").read_bytes()
    first = len(record_header("float32", [2])) + 8
    project.write("old/__model__", (root / "legacy/tiny.pdmodel").read_bytes())
    assert finding(inspect(project, "old"), "params-missing")
    project.write("old/linear_0.b_0", combined[:first])
    assert "linear_0.w_0 has none" in finding(inspect(project, "old", status=1), "params-mismatch")
    project.write("old/linear_0.w_0", combined[first:])
    project.irmatrix("model", "diff", "old", "pir/tiny", status=0)
    project.irmatrix("model", "convert", "old", "--to", "scalar", "-o", "new/", status=0)
    assert (root / "new/model.pdiparams").read_bytes() == combined


def test_json_as_editors_save_it(project, root):
    plain = inspect(project, "pir/branch")
    indented = json.dumps(json.loads((root / "pir/branch.json").read_text()), indent="\t")
    project.write("pir/branch.json", b"\xef\xbb\xbf\r\n" + indented.replace("\n", "\r\n").encode())
    assert inspect(project, "pir/branch") == plain
    assert (plain["blocks"], plain["nonfinite_constants"]) == (3, 2)


@pytest.mark.parametrize("protocol", [2, 4])
def test_names_come_from_a_pickle_of_any_size(project, root, protocol):
    names = {f"unused_{n}": {"structured_name": f"n{n}", "trainable": True} for n in range(2500)}
    names["linear_0.w_0"] = {"stop_gradient": False, "structured_name": "层.weight\x1b[2J"}
    project.write("legacy/tiny.pdiparams.info", pickle.dumps(names, protocol))
    found = inspect(project, "legacy/tiny")
    assert [one.get("structured_name") for one in found["params"]] == [None, "层.weight\x1b[2J"]
    assert "linear_0.b_0" in finding(found, "info-mismatch")
    assert "层.weight\\x1b[2J" in project.irmatrix("model", "inspect", "legacy/tiny").out


def test_findings(project, root):
    legacy, pir = inspect(project, "legacy/tiny"), inspect(project, "pir/tiny")
    assert "FLAGS_enable_pir_api=0" in finding(legacy, "legacy-under-pir")
    assert "Config(model_file, params_file)" in finding(legacy, "predictor-prefix")
    assert "set_value.values as SCALARS (1)" in finding(legacy, "scalar-attributes")
    assert "2.x cannot write" in finding(inspect(project, "paddle2/tiny"), "legacy-export")
    assert "OpenVINO" in finding(pir, "pir-export")
    assert "VarType 5 under legacy IR and DataType 10" in finding(pir, "dtype-numbering")
    assert "pd_op.leaky_relu. Paddle before 3.3" in finding(pir, "pir-op-too-new")

    edit(root / "pir/tiny.json", b'"version":4', b'"version":3')
    assert not finding(inspect(project, "pir/tiny"), "pir-op-too-new")
    edit(root / "pir/tiny.json", b'"version":3', b'"version":99')
    assert finding(inspect(project, "pir/tiny"), "pir-version-unknown")
    edit(root / "pir/tiny.json", b'"version":99', b'"version":0')
    assert finding(inspect(project, "pir/tiny", status=1), "pir-version-invalid")

    edit(root / "legacy/tiny.pdmodel", b"set_value\x12\x02\x08\x04", b"set_value\x12\x02\x08\x03")
    assert "silently" in finding(inspect(project, "legacy/tiny", status=1), "version-map-mismatch")
    edit(root / "paddle2/branch.pdmodel", b"int32_values", b"int99_values")
    edit(root / "paddle2/branch.pdmodel", b"int64_values", b"int98_values")
    edit(root / "paddle2/branch.pdmodel", b"int99_values", b"int64_values")
    wrong = finding(inspect(project, "paddle2/branch"), "wrong-typed-list")
    assert "int32 assign_value without int32_values" in wrong
    edit(root / "pir/mixed.pdiparams", b"\x08\x03\x10\x02", b"\x08\x06\x10\x02")
    mismatch = finding(inspect(project, "pir/mixed", status=1), "params-mismatch")
    assert "w_10 is int64 [2] in the graph but float64 [2]" in mismatch


def test_parameters_that_are_no_dense_tensors_are_left_unread(project, root):
    edit(root / "pir/mixed.json", b"0.t_dtensor", b"1.t_selected_rows")
    assert "Z is not a dense tensor" in finding(inspect(project, "pir/mixed"), "params-unread")
    assert "cannot be read" in refusal(project, "diff", "pir/mixed", "pir/tiny")
    project.write("pir/mixed.pdiparams", LFS_POINTER)
    assert "git lfs pull" in refusal(project, "inspect", "pir/mixed")


GRAPHS = ["legacy/tiny.pdmodel", "pir/tiny.json"]
FILES = [*GRAPHS, "legacy/tiny.pdiparams", "legacy/tiny.pdiparams.info"]


@pytest.mark.parametrize("name", FILES)
def test_wrong_files_get_one_line(project, root, name):
    def assert_cause(cause):
        prefix = name.split(".")[0]
        for command in (["inspect"], ["diff", "pir/mixed"], ["convert", "--to=scalar", "-o", "x"]):
            said = refusal(project, *command, prefix, **capped(resource.RLIMIT_AS, 256))
            assert name in said and cause in said

    whole = (root / name).read_bytes()
    causes = {
        whole[: len(whole) // 2]: "is cut short",
        b"": "is empty",
        LFS_POINTER: "git lfs pull",
        b"<!DOCTYPE html>": "a web page",
        **{
            (root / other).read_bytes(): "rename it"
            if {name, other} == {*GRAPHS}
            else f"{name} is a"
            for other in FILES
            if other != name
        },
    }
    for content, cause in causes.items():
        project.write(name, content)
        assert_cause(cause)
    project.write(name, whole)
    os.truncate(root / name, 1 << 40)
    assert_cause("is damaged" if name.endswith("params") else "over the limit")


@pytest.mark.parametrize(
    ("name", "head", "item", "count", "cause"),
    [
        (FILES[0], b"", b"\x0a\x04\x08\x00\x10\x00", 8_000_000, "memory"),
        (FILES[0], b"\x0a\xff\xff\xff\xff\xff\x0f", b"x", 10, "is cut short"),
        (FILES[1], b'{"base_code":[', b"{},", 16_000_000, "memory"),
        (FILES[1], b'{"base_code":"', b"a", 150_000_000, "memory"),
        (FILES[1], b'{"base_code":', b"[", 1_000_000, "nests too deeply"),
        (FILES[2], record_header("float32", [1 << 40]), b"x", 10, "is cut short"),
        (FILES[2], record_header("float32", [1 << 62, 4]), b"x", 10, "absurd shape"),
        (FILES[2], b"", record_header("float32", [0]), 1_000_000, "limit of 100000"),
        (FILES[3], b"\x80\x02}", b"X\0\0\0\0Ns", 4_000_000, "MiB of memory"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_absurd_files_fit_in_256_mb(project, root, name, head, item, count, cause):
    project.write(name, head + item * count)
    said = refusal(project, "inspect", name, **capped(resource.RLIMIT_AS, 256))
    (root / name).unlink()
    assert name in said and cause in said


def test_diff(project, root):
    nan, big = float("nan"), 1 << 62
    a = {
        "fc_0.w_0": ("float32", [2, 2], [1, 2, nan, 4]),
        "half": ("float32", [1], [0.1]),
        "lost": ("float32", [], [1]),
        "nan": ("float32", [1], [nan]),
        "shape": ("float32", [1, 2], [1, 2]),
        "steps": ("int64", [1], [big]),
    }
    b = {
        "fc_0.w_0_deepcopy_3": ("float32", [2, 2], [1, 2.5, nan, 4.25]),
        "half": ("float16", [1], [0.1]),
        "nan": ("float32", [1], [0]),
        "new": ("float32", [0], []),
        "shape": ("float32", [2, 1], [1, 2]),
        "steps": ("int64", [1], [big + 1]),
    }
    write_pir_model(root / "a", a)
    write_pir_model(root / "b", b)
    assert project.irmatrix("model", "diff", "a", "b", status=1).out.splitlines()[2:] == [
        "values  fc_0.w_0 -> fc_0.w_0_deepcopy_3  float32 [2, 2]  largest difference 0.5 at [0, 1]"
        ", in 2 of 4 elements",
        "dtype   half  float32 [1] -> float16 [1]  largest difference 2.44156e-05 at [0]"
        ", in 1 of 1 elements",
        "only-a  lost  float32 []",
        "values  nan  float32 [1]  largest difference inf at [0], in 1 of 1 elements",
        "shape   shape  float32 [1, 2] -> float32 [2, 1]",
        "values  steps  int64 [1]  largest difference 1 at [0], in 1 of 1 elements",
        "only-b  new  float32 [0]",
        "7 parameters: 3 with other values, 1 with another dtype, 1 with another shape, "
        "1 only in A, 1 only in B",
    ]
    loose = json.loads(project.irmatrix("model", "diff", "a", "b", "--json", "--atol=1").out)
    changes = [one["change"] for one in loose["params"]]
    assert changes == ["close", "dtype", "only-a", "values", "shape", "close", "only-b"]
    assert "2 equal" in project.irmatrix("model", "diff", "paddle2/tiny", "pir/tiny", status=0).out
    (root / "b.pdiparams").unlink()
    assert "no parameter file" in refusal(project, "diff", "a", "b")


def test_convert_writes_all_or_nothing_and_never_over_its_input(project, root):
    def refused(path, output, **options):
        return refusal(project, "convert", path, "--to", "no-scalar", "-o", output, **options)

    project.irmatrix("model", "convert", "legacy/tiny", "--to=no-scalar", "-o", "out/m", status=0)
    assert not finding(inspect(project, "out/m"), "scalar-attributes")
    for suffix in (".pdiparams", ".pdiparams.info"):
        assert (root / f"out/m{suffix}").read_bytes() == (
            root / f"legacy/tiny{suffix}"
        ).read_bytes()

    (root / "link").symlink_to("legacy")
    before = contents(root)
    for output in ("legacy/tiny", "legacy", "link/tiny.pdmodel"):
        assert "never overwritten" in refused("legacy/tiny", output)
    assert "belongs to another model" in refused("legacy/mixed", "out/m")
    assert "--allow-lossy" in refused("paddle2/wide", "out/wide")
    assert "only a legacy model converts" in refused("pir/tiny", "out/pir")
    assert "cannot write" in refused(
        "paddle2/tiny", "out/m", **capped(resource.RLIMIT_FSIZE, 0.001)
    )
    assert contents(root) == before


def test_convert_replaces_only_a_model_that_is_named_by_its_prefix(project, root):
    def convert(path, output, status):
        arguments = ["convert", path, "--to", "scalar", "-o", output]
        return project.irmatrix("model", *arguments, status=status).err

    convert("legacy/tiny", "out/", 0)
    convert("legacy/tiny", "out/", 0)
    project.write("out/weights.pdiparams", b"the only copy")
    project.write("out/notes.pdmodel", b"no model")
    before = contents(root)
    assert "out/tiny.pd" in convert("paddle2/tiny", "out", 2)
    assert "out/weights.pdiparams is in the way" in convert("legacy/tiny", "out/weights", 2)
    assert "out/notes.pdmodel is in the way" in convert("legacy/tiny", "out/notes", 2)
    assert contents(root) == before
    convert("paddle2/tiny", "out/tiny", 0)
    assert contents(root) != before
