"""Causes that are worked out from a failure or by experiment. One upgrade serves them all."""

import json

import pytest
from project import NEW, OLD, Project

pytestmark = pytest.mark.xdist_group("causes")

# The line that must change for a case ends with that case's name.
PARTS = """
    import paddle

    if not hasattr(paddle, "log_softmax"):
        paddle.log_softmax = paddle.nn.functional.log_softmax
    if not hasattr(paddle, "softmax"):  # patch
        paddle.softmax = paddle.nn.functional.softmax
    if not hasattr(paddle, "cat"):
        paddle.cat = paddle.concat

    class Encoder(paddle.nn.TransformerEncoderLayer):
        def __init__(  # argument
            self, d_model, nhead, dim_feedforward, dropout=0, activation="relu", attn_dropout=None,
            act_dropout=None, normalize_before=False, weight_attr=None, bias_attr=None,
        ):
            super().__init__(d_model, nhead, dim_feedforward)

    def in_thread():
        paddle.static.ExecutionStrategy  # thread

    def in_process():
        paddle.static.nn.data_norm  # process

    def in_handler():
        paddle.static.nn.sequence_reverse  # again

    def total(x, steps):
        bias, done = x, paddle.zeros([1], "int64")
        if steps[0] > 0:
            bias = x = x + 1
            done = steps[:1]  # branch
        return x[done:] + bias
"""

CASES = """
    import multiprocessing, os, tempfile, threading
    import paddle, parts, pytest
    from paddle.static import InputSpec, Program

    def test_patch():
        paddle.softmax(paddle.cat([paddle.ones([1])]), axis=0)

    def test_argument():
        paddle.nn.TransformerEncoder(parts.Encoder(2, 1, 2), 2)

    def test_thread():
        results = []
        def work():
            try:
                parts.in_thread()
            except Exception as error:
                results.append(error)
        thread = threading.Thread(target=work)
        thread.start(), thread.join()
        if results:
            raise RuntimeError(f"the worker says: {results[0]}")

    def test_process():
        with multiprocessing.get_context("fork").Pool(1) as pool:
            pool.apply(parts.in_process)

    def test_again():
        try:
            parts.in_handler()
        except AttributeError as error:
            raise SystemError(f"cannot start: {error!r}") from None

    def test_branch():
        steps = paddle.ones([2], "int32")
        paddle.jit.to_static(parts.total, full_graph=True)(paddle.ones([2]), steps)

    def test_captured():
        if paddle.__version__ >= "3":
            with paddle.pir_utils.OldIrGuard():
                program = Program()  # captured
                with paddle.static.program_guard(program):
                    pass

    def test_config():
        prefix = tempfile.mkdtemp() + "/net"
        paddle.jit.save(paddle.nn.Linear(1, 1), prefix, [InputSpec([1])])
        graph = prefix + (".json" if os.path.exists(prefix + ".json") else ".pdmodel")
        config = paddle.inference.Config(graph, prefix + ".pdiparams")
        config.switch_ir_optim(True)
        if paddle.__version__ >= "3":
            config.enable_low_precision_io()  # config
        paddle.inference.create_predictor(config)

    def test_advice():
        paddle.jit.to_static(paddle.nn.Linear(1, 1), [InputSpec([1])])
        if paddle.__version__ >= "3":
            raise OSError("no room")  # advice

    def test_legacy():
        paddle.enable_static()
        keys = paddle.static.data("keys", [None, 1], "int64")
        paddle.static.nn.sparse_embedding(keys, [4, 2])  # legacy

    def test_check():
        paddle.enable_static()
        with pytest.raises(ValueError):  # check
            paddle.randperm(-1)
"""

CURED = """
    import paddle, pytest

    class Encoder(paddle.nn.TransformerEncoderLayer):
        def __init__(self, d_model, nhead, dim_feedforward, **kwargs):
            super().__init__(d_model, nhead, dim_feedforward, **kwargs)

    def test_argument():
        paddle.nn.TransformerEncoder(Encoder(2, 1, 2), 2)

    def test_captured():
        if paddle.__version__ >= "3":
            with paddle.pir_utils.OldIrGuard():
                with paddle.static.program_guard(paddle.static.Program()):
                    pass

    def test_check():
        paddle.enable_static()
        if not paddle.framework.use_pir_api():
            with pytest.raises(ValueError):
                paddle.randperm(-1)
"""

# The id of each case's cause, a part of that cause, and a part of its cure.
EXPECTED = {
    "patch": ("overtaken-patch", "paddle.softmax of its own", "without this test"),
    "argument": ("new-argument", "Encoder.__init__ with the argument layer_norm_eps", "**kwargs"),
    "thread": ("execution-strategy", "ExecutionStrategy", "Delete"),
    "process": ("removed-name", "data_norm", ""),
    "again": ("sequence-function", "sequence_reverse", "paddle.flip"),
    "branch": ("to-static-branch-dtypes", "done is int32 if the test holds, and int64", "reshape"),
    "captured": ("captured-name", "OldIrGuard replaces paddle.static.Program", "in full"),
    "config": ("config-call", "enable_low_precision_io", "Leave the call out"),
    "advice": (None, "", ""),
    "legacy": (None, "", "FLAGS_enable_pir_api=0"),
    "check": ("pir-only", "only under legacy IR", "use_pir_api"),
}


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("causes"))
    project.write("parts.py", PARTS)
    project.write("test_all.py", CASES)
    project.write("test_cured.py", CURED)
    project.write("rules/a.rules", "path * .")
    paddles = ("--from", OLD, "--to", NEW)
    project.irmatrix("upgrade", *paddles, "--no-compare-values", status=1)
    return project


@pytest.fixture
def items(upgraded):
    return json.loads((upgraded.reports / "upgrade.json").read_bytes())["items"]


def test_the_cures_that_no_experiment_has_tried_work_on_both_paddles(upgraded):
    cells = [cell for cell in upgraded.cells() if cell["file"] == "test_cured.py"]
    assert [cell["verdict"] for cell in cells] == ["pass"] * 6


@pytest.mark.parametrize("name", EXPECTED)
def test_each_case_gets_its_line_its_cause_and_its_cure(items, name):
    (item,) = [one for one in items if f"test_all.py::test_{name}" in one["cases"]]
    id, cause, cure = EXPECTED[name]
    assert item["source"].endswith(f"  # {name}") and item.get("id") == id, item
    assert cause in (item["cause"] or "") and (item["cause"] is None) == (id is None), item
    assert cure in (item["cure"] or "") and bool(item["cure"]) == bool(cure), item


def test_a_warning_of_an_earlier_line_is_no_advice(items):
    (item,) = [one for one in items if "no room" in one["source"]]
    assert "advice" not in item
