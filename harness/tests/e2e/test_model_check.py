"""`model check` and `model convert --to pir`, which hand models to real Paddle."""

import shutil

import pytest
from model_files import MODELS, SHARED_MODELS, inspect
from project import NEW, OLD

SHAPE_FAULTS = {"x=2": "does not fit", "y=2,3": "names no input", "2,three": "is not a size"}


def copy(project, target, *names):
    (project.root / target).mkdir(exist_ok=True)
    for name in names:
        shutil.copy(MODELS / name, project.root / target)


def test_cells_are_red_where_inspect_says_and_name_the_finding(project):
    prefixes = {
        "legacy_tiny": MODELS / "legacy/tiny",
        "pir_tiny": MODELS / "pir/tiny",
        "paddle2_tiny": MODELS / "paddle2/tiny",
    }
    options = ["--paddle", f"{OLD},{NEW}", "--shape", "x=4,3", "--timeout", "30"]
    out = project.irmatrix("model", "check", *prefixes.values(), *options, status=1).out
    assert len(project.cells()) == 3 * 4 * 4
    for name, prefix in prefixes.items():
        model = inspect(project, prefix)
        for row in model["loads"]:
            paddle = {"2.6": OLD, "3.3": NEW}.get(row["paddle"])
            for loader, places in row["obstacles"].items() if paddle else ():
                cell = project.cell(
                    file=f"reports/models/test_{name}.py",
                    case=f"Model.test_{loader.replace('.', '_')}",
                    paddle=paddle,
                    mode="pir" if row["pir_api"] else "legacy",
                )
                assert (cell["verdict"] == "pass") == (not places), cell
                for cure in (model["findings"][place]["cure"] for place in places):
                    assert cure in project.log(cell).decode()
                    assert cure in cell["message"] or cell["verdict"] in ("crash", "timeout")
    assert "pir/tiny.json: 8 red cells\n  note: pir-needs-paddle-3" in out.split("Page: ")[1]


def test_wrong_values_are_red(project):
    """One model differs between its formats; the other is wrong alike in every column."""
    copy(project, "both", "legacy/tiny.pdmodel", "pir/tiny.json", "pir/tiny.pdiparams")
    copy(project, "stale", "legacy/tiny.pdmodel", "legacy/tiny.pdiparams")
    for name, old, new in [
        ("both/tiny.json", b"7.5", b"7.75"),
        ("stale/tiny.pdmodel", b"set_value\x12\x02\x08\x04", b"set_value\x12\x02\x08\x03"),
    ]:
        project.write(name, (project.root / name).read_bytes().replace(old, new))
    project.irmatrix("model", "check", "both", "stale", "-k", "predictor", status=1)
    differing = project.cell(file="reports/models/test_both_tiny.py", mode="pir")
    assert differing["verdict"] == "fail" and "0.25" in differing["message"]
    for mode in ("legacy", "pir"):
        stale = project.cell(file="reports/models/test_stale_tiny.py", mode=mode)
        assert stale["verdict"] == "fail" and "version-map-mismatch" in stale["message"]


def test_bad_shapes_are_refused_before_paddle_starts(project):
    for shape, cause in SHAPE_FAULTS.items():
        arguments = ["check", MODELS / "pir/tiny", "--shape", shape]
        assert cause in project.irmatrix("model", *arguments, status=2).err
    assert not project.reports.exists()


@pytest.mark.parametrize(
    "source",
    [MODELS / "paddle2/tiny", MODELS / "paddle2/wide", SHARED_MODELS / "ocr_v2_cls"],
    ids=lambda path: path.name,
)
def test_translation_keeps_names_and_parameters(project, source):
    if not source.parent.is_dir():
        pytest.skip("no published models here")
    project.irmatrix("model", "convert", source, "--to", "pir", "-o", "out/m", status=0)
    old, new = inspect(project, source), inspect(project, "out/m")
    assert new["format"] == "pir"
    assert (new["inputs"], new["outputs"]) == (old["inputs"], old["outputs"])
    project.irmatrix("model", "diff", source, "out/m", status=0)
    assert not list(project.reports.glob("models/*"))


def test_failed_translation_writes_nothing(project):
    def convert(source, *options, status):
        arguments = ["convert", MODELS / source, "--to", "pir", "-o", "out/m", *options]
        outcome = project.irmatrix("model", *arguments, status=status)
        assert not (project.root / "out").exists()
        return outcome.out + outcome.err

    # Paddle writes this one's infinite constant in a form that it cannot read.
    assert "was not converted" in convert("paddle2/branch", status=1)
    assert "cannot write PIR" in convert("paddle2/tiny", "--paddle", OLD, status=1)
    project.write("rules/off.rules", "disable test_to_pir\n")
    convert("paddle2/tiny", status=5)


def test_an_op_that_paddle_lacks_is_named(project):
    copy(project, "custom", "legacy/tiny.pdmodel", "legacy/tiny.pdiparams")
    graph = project.root / "custom/tiny.pdmodel"
    graph.write_bytes(graph.read_bytes().replace(b"matmul_v2", b"my_own_op"))
    project.irmatrix(
        "model", "check", "custom", "-k", "load_inference", "--mode", "legacy", status=1
    )
    assert "unknown-op: This Paddle has no op my_own_op." in project.cell(mode="legacy")["message"]
