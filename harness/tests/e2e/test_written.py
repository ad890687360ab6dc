"""What a case writes is compared between the Paddles, and ordinary files raise no alarm."""

import json

import pytest
from playwright.sync_api import expect
from project import NEW, OLD
from records import chromium

HELPERS = """
    import numpy as np, paddle

    IS_OLD = paddle.__version__.startswith("2.")
    SPEC = [paddle.static.InputSpec([None, 2])]

    def stepped():
        "Each call agrees from the same inputs, so only the files show the difference."
        net = paddle.nn.Linear(2, 2)
        (net.bias * (0 if IS_OLD else 1)).sum().backward()
        paddle.optimizer.SGD(1.0, parameters=net.parameters()).step()
        return net

    def trained(steps):
        "The bias before a norm has no gradient but rounding, which Adam makes as large as any."
        net = paddle.nn.Sequential(
            paddle.nn.Linear(2, 8), paddle.nn.BatchNorm1D(8), paddle.nn.Linear(8, 1))
        optimizer = paddle.optimizer.Adam(0.01, parameters=net.parameters())
        x = paddle.randn([16, 2])
        for _ in range(steps):
            (net(x * (1 if IS_OLD else 1 + 2e-7)) - x[:, :1]).square().mean().backward()
            optimizer.step()
            optimizer.clear_grad()
        return net, optimizer
"""

# A case's name stands in a comment on the line that it must be reported at.
DIFFERING = """
    import subprocess, tempfile, time
    from helpers import *

    def test_checkpoint(tmp_path):
        state = {"net": stepped().state_dict(), "noise": np.random.default_rng().random(2)}
        paddle.save({**state, "at": time.time()}, f"{tmp_path}/net.pdparams")  # checkpoint

    def test_export(tmp_path):
        paddle.jit.save(stepped(), str(tmp_path / "net"), SPEC)  # export

    def test_removed():
        with tempfile.TemporaryDirectory() as folder:
            np.save(f"{folder}/out.npy", np.array([1, 2 + IS_OLD]))  # removed

    def test_empty():
        with open(tempfile.mkdtemp(prefix="onnx") + "/net.onnx", "wb") as file:  # empty
            file.write(b"graph" * IS_OLD)

    def test_missing():  # missing
        if IS_OLD:
            subprocess.run("echo 1 > result.txt", shell=True)

    def test_reloaded():
        paddle.save(stepped().state_dict(), "output/net.pdparams")  # reloaded
        paddle.load("output/net.pdparams")

    def test_overwritten():
        paddle.save({}, "output/net.pdparams")

    def test_lost_key(tmp_path):
        state = dict(list(paddle.nn.Linear(2, 2).state_dict().items())[: 1 + IS_OLD])
        paddle.save(state, str(tmp_path / "net.pdparams"))  # lost_key

    def test_beside_drift(tmp_path):
        state = {"drifts": trained(20)[0].state_dict(), "differs": stepped().state_dict()}
        paddle.save(state, str(tmp_path / "net.pdparams"))  # beside_drift
"""

ORDINARY = """
    import logging, os, tempfile, time, uuid
    from helpers import *

    def test_litter(tmp_path, monkeypatch):
        monkeypatch.chdir(tmp_path)
        for folder in ("logs", ".cache", f"run_{time.time_ns()}"):
            os.mkdir(folder)
        logging.getLogger("own").addHandler(logging.FileHandler("messages.txt"))
        if IS_OLD:
            logging.getLogger("own").error("deprecated")
            open("logs/old.txt", "w").close()
        open(f"events.out.tfevents.{time.time()}", "w").write("x" * IS_OLD)
        np.save(".cache/features.npy", np.array(IS_OLD))
        np.save(f"{uuid.uuid4()}.npy", np.ones(3))
        net, optimizer = trained(0)
        about = {"paddle": paddle.__version__, "seconds": int(IS_OLD), "pid": os.getpid()}
        paddle.save({"net": net.state_dict(), **about}, f"{folder}/net.pdparams")
        paddle.jit.save(net, "inference", SPEC)

    def test_other_layer_numbers(tmp_path):
        for _ in range(IS_OLD):
            paddle.utils.unique_name.generate("linear")
        net = paddle.nn.Sequential(paddle.nn.Linear(2, 2), paddle.nn.Linear(2, 2))
        optimizer = paddle.optimizer.Adam(parameters=net.parameters())
        net(paddle.ones([1, 2])).sum().backward()
        optimizer.step()
        paddle.save(optimizer.state_dict(), str(tmp_path / "net.pdopt"))

    def test_unseeded():
        np.save("drawn.npy", np.random.default_rng().random(4, "float32"))

    def test_heir():
        np.save("doubled.npy", (paddle.to_tensor(np.load("drawn.npy")) * 2).numpy())

    def test_lstm():
        net = paddle.nn.LSTM(2, 2)
        paddle.jit.save(net, "lstm/net", [paddle.static.InputSpec([None, 3, 2])])

    def test_rounding(tmp_path):
        net, optimizer = trained(20)
        paddle.save(net.state_dict(), str(tmp_path / "net.pdparams"))
        paddle.save(optimizer.state_dict(), str(tmp_path / "net.pdopt"))

    def test_static_rounding(request):
        paddle.enable_static()
        request.addfinalizer(paddle.disable_static)
        x = paddle.static.data("x", [16, 2])
        hidden = paddle.nn.BatchNorm1D(8)(paddle.static.nn.fc(x, 8))
        paddle.optimizer.Adam(0.01).minimize((hidden - x[:, :1]).square().mean())
        executor = paddle.static.Executor()
        executor.run(paddle.static.default_startup_program())
        feed = {"x": np.random.rand(16, 2).astype("float32") * (1 if IS_OLD else 1 + 2e-7)}
        for _ in range(5):
            executor.run(feed=feed)
        paddle.static.save(paddle.static.default_main_program(), "static/net")
"""

STEP = """
    import tempfile
    from helpers import *

    with tempfile.TemporaryDirectory() as folder:
        np.save(f"{folder}/kept.npy", np.ones(2))
        paddle.save(stepped().state_dict(), f"{folder}/net.pdparams")  # command
"""


@pytest.fixture(scope="module")
def upgraded(new_project):
    project = new_project()
    project.write("helpers.py", HELPERS)
    project.write("test_differing.py", DIFFERING)
    project.write("test_ordinary.py", ORDINARY)
    project.outcome = project.irmatrix("upgrade", "--from", OLD, "--to", NEW, status=1)
    project.items = json.loads((project.reports / "upgrade.json").read_text())["items"]
    return project


def new_cell(project, case):
    return project.cell(case=f"test_{case}", paddle=NEW, mode="default")


@pytest.mark.parametrize(
    ("case", "found"),
    [
        ("checkpoint", "net/bias in $TMPDIR/.../net.pdparams differs"),
        ("export", "b_0 in $TMPDIR/.../net.pdmodel differs"),
        ("removed", "largest difference 1, at element 1: 3 in"),
        ("empty", f"it has 5 bytes in {OLD} default, and is empty in {NEW} default"),
        ("missing", f"it is written in {OLD} default, and not in {NEW} default"),
        ("reloaded", "bias in output/net.pdparams differs"),
        ("lost_key", "bias in $TMPDIR/.../net.pdparams differs"),
        ("beside_drift", "differs/bias in"),
    ],
)
def test_a_difference_is_reported_where_the_file_is_written(upgraded, case, found):
    cell = new_cell(upgraded, case)
    assert (cell["verdict"], cell["values"]) == ("fail", "differ")
    assert found in cell["message"] and "Hint" not in cell["message"]
    (item,) = [one for one in upgraded.items if f"{cell['file']}::test_{case}" in one["cases"]]
    line = (upgraded.root / item["file"]).read_text().splitlines()[item["line"] - 1]
    assert item["kind"] == "differs" and line.endswith(f"# {case}")


@pytest.mark.slow
def test_the_line_is_known_in_a_python_that_a_step_starts(project):
    project.write("helpers.py", HELPERS)
    project.write("step.py", STEP)
    project.irmatrix("upgrade", "--run", "python step.py", "--from", OLD, "--to", NEW, status=1)
    item = json.loads((project.reports / "upgrade.json").read_text())["items"][0]
    assert item["source"].endswith("# command") and "bias in $TMPDIR" in item["error"]


@pytest.mark.parametrize(
    ("case", "values", "note"),
    [
        ("litter", "agree", None),
        ("other_layer_numbers", "agree", None),
        ("unseeded", "not comparable", "does not agree with itself"),
        ("heir", "not comparable", "so does drawn.npy, which it reads"),
        ("lstm", "agree", "writes lstm/net.json in place of it"),
        ("static_rounding", "drift", "when the parameters start a little off"),
        ("rounding", "drift", "when the parameters start a little off"),
    ],
)
def test_ordinary_files_raise_no_alarm(upgraded, case, values, note):
    cell = new_cell(upgraded, case)
    assert (cell["verdict"], cell["values"]) == ("pass", values)
    assert note in cell["note"] if note else "note" not in cell


def test_the_terminal_and_the_page_show_both_sides(upgraded):
    assert f"In {NEW} default: float32 [2]  -1, -1" in upgraded.outcome.out
    with chromium() as browser:
        page = browser.new_page()
        page.goto((upgraded.reports / "index.html").as_uri())
        page.fill("#search", "test_removed")
        expect(page.locator("tr.case")).to_have_count(1)
        page.locator("tr.case td", has_text="fail").first.click()
        difference = page.locator(".difference").last
        expect(difference.locator(".unequal")).to_have_text("[1]32")
