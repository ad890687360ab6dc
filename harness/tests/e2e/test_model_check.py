"""`model check` and `model convert --to pir`, which hand models to real Paddle."""

import re
import shlex
import shutil
from types import SimpleNamespace

import pytest
from model_files import MODELS, SHARED_MODELS, inspect, run_script, save_graphs
from project import NEW, OLD, Project

pytestmark = pytest.mark.xdist_group("models")

SHAPE_FAULTS = {"x=2": "does not fit", "y=2,3": "names no input", "2,three": "is not a size"}
BUNDLED = ["legacy/tiny", "pir/tiny", "paddle2/tiny"]
# For the other models of the one run: the cases and the modes that are tried, on the new Paddle.
TRIED = {
    "both/tiny": ("predictor", "legacy pir"),
    "stale/tiny": ("predictor", "legacy pir"),
    "custom/tiny": ("load_inference_model", "legacy"),
    "parted/branches": ("jit_load load_inference_model", "legacy pir"),
    "converted/two_acts": ("jit_load predictor", "pir"),
    "pir/random": ("jit_load load_inference_model paddle_load predictor", "pir"),
    **{
        f"pir/{name}": ("predictor", "pir")
        for name in ("upsample", "float64", "dead", "dead_below_one", "needs_64")
    },
}


def file_of(prefix):
    return f"reports/models/test_{prefix.replace('/', '_')}.py"


def case_of(loader):
    return f"Model.test_{loader.replace('.', '_')}"


def convert(project, source, *options, to="out/m", status):
    arguments = ["convert", source, "--to", "pir", "-o", to, *options]
    outcome = project.irmatrix("model", *arguments, status=status)
    assert status == 0 or not (project.root / "out").exists()
    return outcome.out + outcome.err


def make_faulty_models(project):
    def copy(folder, *sources, old=b"", new=b""):
        """The change is made in the first file."""
        for source in sources:
            content = source.read_bytes()
            project.write(f"{folder}/{source.name}", content.replace(old, new))
            assert old in content
            old = new = b""

    root, legacy = project.root, [MODELS / "legacy/tiny.pdmodel", MODELS / "legacy/tiny.pdiparams"]
    pir = [MODELS / "pir/tiny.json", MODELS / "pir/tiny.pdiparams"]
    copy("both", *pir, legacy[0], old=b"7.5", new=b"7.75")
    copy("stale", *legacy, old=b"set_value\x12\x02\x08\x04", new=b"set_value\x12\x02\x08\x03")
    copy("custom", *legacy, old=b"matmul_v2", new=b"my_own_op")
    parts = ["pir/branches.json", "legacy/branches.pdmodel", "legacy/branches.pdiparams"]
    copy("parted", *(root / name for name in parts), old=b"1.sin", new=b"1.tanh")


def rules_for_what_is_tried():
    for prefix, (loaders, modes) in TRIED.items():
        file = file_of(prefix)
        yield f"disable {file} if paddle={OLD}"
        yield f"disable {file} if mode!={','.join(modes.split())}"
        for loader in ("jit_load", "load_inference_model", "paddle_load", "predictor"):
            if loader not in loaders.split():
                yield f"disable {file}::{case_of(loader)}"


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    """One run of `model check` on every model."""
    project = Project(tmp_path_factory.mktemp("checked"))
    save_graphs(project.root, OLD, "legacy", "two_acts huge branches")
    save_graphs(
        project.root, NEW, "pir", "upsample float64 branches dead dead_below_one random needs_64"
    )
    converted = convert(project, "legacy/two_acts", to="converted/", status=0)
    make_faulty_models(project)
    project.write("rules/tried.rules", "\n".join(rules_for_what_is_tried()))
    models = [*(MODELS / prefix for prefix in BUNDLED), *TRIED]
    out = project.irmatrix("model", "check", *models, "--paddle", f"{OLD},{NEW}", status=1).out

    def cell(prefix, loader="predictor", mode="pir", paddle=NEW):
        return project.cell(file=file_of(prefix), case=case_of(loader), mode=mode, paddle=paddle)

    return SimpleNamespace(
        project=project, root=project.root, converted=converted, out=out, cell=cell
    )


@pytest.mark.parametrize("prefix", BUNDLED)
def test_cells_are_red_where_inspect_says_and_name_the_finding(checked, prefix):
    project = checked.project
    assert sum(cell["file"] == file_of(prefix) for cell in project.cells()) == 4 * 4
    model = inspect(project, MODELS / prefix)
    for row in model["loads"]:
        paddle = {"2.6": OLD, "3.3": NEW}.get(row["paddle"])
        for loader, places in row["obstacles"].items() if paddle else ():
            cell = checked.cell(prefix, loader, "pir" if row["pir_api"] else "legacy", paddle)
            assert (cell["verdict"] == "pass") == (not places), cell
            for cure in (model["findings"][place]["cure"] for place in places):
                assert cure in project.log(cell).decode()
                assert cure in cell["message"] or cell["verdict"] in ("crash", "timeout")


def test_the_findings_are_counted_at_the_end_even_for_a_crash(checked):
    assert (
        "pir/tiny.json: 8 red cells\n  note: pir-needs-paddle-3" in checked.out.split("Page: ")[1]
    )


def test_wrong_values_are_red(checked):
    """One model differs between its formats; the other is wrong alike in every column."""
    differing = checked.cell("both/tiny")
    assert differing["verdict"] == "fail" and "0.25" in differing["message"]
    for mode in ("legacy", "pir"):
        stale = checked.cell("stale/tiny", mode=mode)
        assert stale["verdict"] == "fail" and "version-map-mismatch" in stale["message"]


def test_an_op_that_paddle_lacks_is_named(checked):
    cell = checked.cell("custom/tiny", "load_inference_model", "legacy")
    assert "unknown-op: This Paddle has no op my_own_op." in cell["message"]


def test_a_fusion_that_drops_an_op_is_found_with_its_pass(checked):
    assert "except in the default predictor" in checked.converted
    assert "fc_activation_fuse_pass" in checked.converted
    assert checked.cell("converted/two_acts", "jit.load")["verdict"] == "pass"
    cell = checked.cell("converted/two_acts")
    assert cell["verdict"] == "fail" and cell["cause"]["id"] == "predictor-onednn"
    assert cell["difference"]["op"]["type"] == "onednn_op.fc"
    assert "config.delete_pass('fc_activation_fuse_pass')" in cell["cause"]["cure"]


@pytest.mark.parametrize(("name", "shape"), [("upsample", [1, 3, 8, 8]), ("float64", [1, 2, 4, 4])])
def test_a_predictor_that_fails_gets_code_that_mends_it(checked, project, name, shape):
    cell = checked.cell(f"pir/{name}")
    cause = cell["cause"]
    assert "guessed-shape" not in cell["message"] and f"Paddle {NEW} fails" in cause["summary"]
    op = {"upsample": "nearest_interp", "float64": "conv2d"}[name]
    assert f"{op}." in cause["summary"].partition("The op that fails is ")[2], cause["summary"]
    assert "oneDNN" in cause["summary"] and "config.disable_mkldnn()" in cause["cure"]
    script = project.write(
        "mended.py",
        f"""
        import numpy as np
        from paddle import inference
        config = inference.Config("pir/{name}.json", "pir/{name}.pdiparams")
        {cause["cure"].partition("add: ")[2]}
        running = inference.create_predictor(config)
        ones = np.ones({shape}, "float{64 if name == "float64" else 32}")
        running.get_input_handle("x").copy_from_cpu(ones)
        running.run()
        print(len(running.get_output_names()))
        """,
    )
    assert run_script(script, checked.root, NEW, pir="1") == 1


@pytest.mark.parametrize("loader", ["jit.load", "load_inference_model"])
def test_the_op_at_which_two_columns_part(checked, loader):
    difference = checked.cell("parted/branches", loader)["difference"]
    assert (difference["op"]["type"], difference["counterpart"]["type"]) == ("pd_op.tanh", "sin")
    errors = {number: error for number, error, _ in difference["errors"]}
    assert max(error for at, error in errors.items() if at < difference["op"]["number"]) < 1e-6
    assert errors[difference["op"]["number"]] > 0.01


def test_a_comparison_that_zeros_would_pass_is_no_agreement(checked):
    dead = checked.cell("pir/dead")
    assert dead["verdict"] == "skip" and "--input" in dead["message"]
    assert checked.cell("pir/dead_below_one")["verdict"] == "pass"


def test_a_random_model_is_not_called_wrong(checked):
    verdicts = {
        checked.cell("pir/random", one)["verdict"] for one in TRIED["pir/random"][0].split()
    }
    assert verdicts <= {"skip", "pass", "unsupported"}


def test_a_guessed_shape_is_blamed_only_if_another_works_and_then_the_model_is_green(
    checked, project
):
    assert "--shape x=1,64" in checked.cell("pir/needs_64")["cause"]["cure"]
    model = checked.root / "pir/needs_64"
    project.irmatrix("model", "check", model, "--mode", "pir", "--shape", "x=1,64", status=0)
    assert sorted(project.verdicts().values()) == ["pass", "pass", "pass", "unsupported"]
    assert project.verdicts()["Model.test_paddle_load"] == "unsupported"


def test_a_models_cell_is_rerun_like_any_other(checked, project):
    shutil.copytree(checked.root, project.root, dirs_exist_ok=True)
    assert not list(project.reports.rglob("*.py"))
    file, case = file_of("custom/tiny"), "Model.test_load_inference_model"
    project.run(f"{file}::{case}", "--mode", "legacy", status=1)
    printed = project.run("--failed", status=1).out
    assert "my_own_op" in project.cell(file=file, case=case)["message"]
    project.irmatrix(*shlex.split(re.search(f"irmatrix (run {file}.*)", printed)[1]), status=1)
    assert project.verdicts() == {case: "fail"}
    assert "Answer: fails in 3.3.1 legacy" in project.irmatrix("why", f"{file}::{case}").out


def test_a_file_of_the_users_is_neither_replaced_nor_hidden_by_a_job(project):
    for name in ("test_pir_tiny.py", "test_pir_tiny.model.json"):
        own = project.write(f"reports/models/{name}", "mine")
        assert name in project.irmatrix("model", "check", MODELS / "pir/tiny", status=2).err
        assert own.read_text() == "mine"
        own.unlink()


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


def test_a_constant_that_translation_spoils_is_named_with_a_way_on(checked, project):
    convert(project, checked.root / "legacy/huge", status=1)
    cause = project.cell()["cause"]
    assert "fill_constant" in cause["summary"]
    assert "1e+200 in the legacy model becomes inf" in cause["summary"]
    assert "Keep the legacy model" in cause["cure"]


def test_failed_translation_writes_nothing_and_names_its_op(project):
    # Paddle writes this one's infinite constant in a form that it cannot read.
    assert "was not converted" in convert(project, MODELS / "paddle2/branch", status=1)
    summary = project.cell()["cause"]["summary"]
    assert re.search("read back conditional_block, op 5.*assign_value", summary)
    tiny = MODELS / "paddle2/tiny"
    assert "cannot write PIR" in convert(project, tiny, "--paddle", OLD, status=1)
    assert "one Paddle" in convert(project, tiny, "--paddle", OLD, "--paddle", NEW, status=2)
    project.write("rules/off.rules", "disable test_to_pir\n")
    convert(project, tiny, status=5)
