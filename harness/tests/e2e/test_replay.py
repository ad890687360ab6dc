"""Each call into Paddle is replayed on both Paddles. One upgrade serves all of these tests."""

import json
import subprocess
import sys

import pytest
from playwright.sync_api import expect
from project import NEW, OLD, Project, paddle_python
from records import chromium

pytestmark = pytest.mark.xdist_group("replay")

HEADER = """
    import copy, os, subprocess, sys, threading
    import numpy as np, paddle
    import paddle.nn.functional as F
    from paddle import nn, to_tensor as t
    IS_OLD = paddle.__version__ < "3"

    def trained(values):
        return t(values, stop_gradient=False)
"""

# No case looks at a result. A comment has the kind of item that its line must get.
SILENT = """
    def test_padding():
        F.cross_entropy(paddle.rand([300, 3]), t([0, -100, 2] * 100))  # differs

    def test_padding_in_the_second_of_two_large_batches():
        for labels in ([0, 1], [0, -100]):
            F.cross_entropy(paddle.ones([2, 150_000]), t(labels))  # differs

    def test_gradient():
        F.binary_cross_entropy_with_logits(trained([0.0, 1.0]), t([0.0, 1.0]))  # differs

    def test_operator():
        t([1.0, 4.0]) / np.array([2.0, 8.0])  # differs

    def test_in_place():
        grid = paddle.zeros([2, 2, 2])
        grid[..., t([False, True])] = 3.0  # differs

    def test_strides():
        rows = t([[0, 0], [1, 1]]).T
        paddle.index_sample(t([[5.0, 6.0], [7.0, 8.0]]), rows)  # differs

    def test_initializer():
        start = nn.initializer.TruncatedNormal(0.0, 0.1)  # differs
        nn.Layer().create_parameter([50], default_initializer=start)

    def test_moved_argument():
        drop = nn.Dropout(0.5, 0)  # differs
        nn.Sequential(drop)(paddle.ones([8, 8]))

    def test_state():
        norm = nn.GroupNorm(1, 4, weight_attr=False)  # differs
        norm(paddle.rand([2, 4, 3]))

    def test_copied_layer():
        criterion = copy.deepcopy(nn.CrossEntropyLoss())
        criterion(paddle.rand([2, 3]), t([1, -100]))  # differs

    def test_snapshot():
        weight = nn.Linear(2, 2).weight
        best = weight.astype("float32")  # differs
        unchanged = best.sum().astype("float32")
        weight.sum().backward()
        paddle.optimizer.SGD(0.1, [weight]).step()

    def test_late_half():
        for step in range(3000):
            paddle.round(t([1.5, 6.5 if step == 2345 else 6.25]))  # differs

    def test_late_tie():
        for step in range(700):
            trained([0.0, 0.0, 1.0, 1.0 if step == 666 else 0.5]).max()  # differs

    def test_fork():
        if not os.fork():
            try:
                paddle.ones([4, 4, 4])[::-1, [1, 2]]  # breaks
            finally:
                os._exit(0)
        os.wait()

    def test_thread():
        thread = threading.Thread(target=lambda: paddle.round(t([0.5])))  # differs
        thread.start()
        thread.join()

    def test_child():
        subprocess.run([sys.executable, "child.py"], check=True)

    def test_swallowed():
        try:
            paddle.ones([2]) * paddle.arange(2)  # breaks
        except TypeError:
            pass

    def test_behind_a_failure():
        paddle.arange(2) + paddle.ones([2])  # breaks
        t([True]) * t([2.0])  # breaks
        paddle.round(t([4.5]))  # differs
        if paddle.__version__ < "3":
            paddle.round(t([2.5]))

    def test_wider():
        size = paddle.shape(paddle.ones([3]))  # benign
        print(size.numpy(), size + paddle.arange(1))

    def test_wider_does_harm():
        ends = paddle.cumsum(t([2, 3], "int32"))  # breaks
        last = ends[1:] - 1
        paddle.concat([paddle.zeros([1], "int32"), last])

    def test_wider_before_another_break():
        starts = paddle.concat([t([0], "int32"), t([2], "int32").cumsum()])  # breaks
        paddle.arange(2) + starts  # breaks

    def test_gradual():
        weight, goal = trained([0.4]), t([0.5]).round()  # differs
        for step in range(50):
            weight.set_value(weight + (goal - weight) * (step / 500) ** 3)
            weight.item()

    def test_accepted():
        paddle.round(t([0.5]))  # irmatrix: ignore
"""

QUIET = """
    def test_version_branch():
        x = t([2.5])
        print(paddle.round(x) if IS_OLD else paddle.sign(x) * paddle.floor(x.abs() + 0.5))

    def test_version_argument():
        paddle.uniform([3], **({} if IS_OLD else {"min": -1.0}))

    def test_fallback():
        try:
            product = paddle.ones([2]) * paddle.arange(2)
        except TypeError:
            product = paddle.ones([2]) * paddle.arange(2).astype("float32")
        print(product)

    def test_unused_result():
        paddle.ones([2]).copy_(paddle.zeros([2]), True)

    def test_unset_memory():
        paddle.empty([100]) * 0

    def test_training():
        net = nn.Sequential(nn.Conv2D(1, 4, 3), nn.BatchNorm2D(4), nn.Flatten(2), nn.LSTMCell(4, 4))
        rate = paddle.optimizer.lr.CosineAnnealingDecay(1e-4, 10)
        clip = nn.ClipGradByGlobalNorm(1.0)
        optimizer = paddle.optimizer.AdamW(rate, parameters=net.parameters(), grad_clip=clip)
        for step in range(20):
            x = t(np.random.default_rng().random((2, 1, 4, 4), "float32"))
            net[3](net[:3](x).mean(1))[0].sum().backward()
            optimizer.step()
            optimizer.clear_grad()
            rate.step()

    class Sentinel:
        def __index__(self): return 1
        def __reduce__(self): raise SystemExit("it was pickled")

    def test_own_object():
        paddle.ones([2])[0:Sentinel().__index__()]
        t([1.0], place=None, stop_gradient=True).cpu()
        paddle.optimizer.lr.LambdaDecay(0.1, lambda step: Sentinel().__index__())

    def test_functions_are_themselves():
        import inspect, pickle
        assert paddle.nn.functional.loss.reshape is paddle.reshape
        assert pickle.loads(pickle.dumps(F.relu)) is F.relu
        assert "axis" in inspect.signature(paddle.concat).parameters
        assert sorted(vars(nn.ReLU())) == sorted(vars(copy.deepcopy(nn.ReLU())))
"""
UNREACHED = """
    import paddle

    def used(x):
        return paddle.abs(x) + 1

    def unused(x):
        paddle.seed(1)
        return paddle.exp(paddle.sin(x))
"""


@pytest.fixture(scope="module")
def upgraded(new_project):
    project = Project(new_project().root / "ml-packages/shop")
    project.write("test_silent.py", HEADER + SILENT)
    project.write("test_quiet.py", HEADER + QUIET)
    project.write("child.py", "import paddle\npaddle.round(paddle.to_tensor([0.5]))  # differs")
    project.write("step.py", "import paddle\npaddle.round(paddle.to_tensor([2.5]))  # differs")
    project.write("rules/a.rules", "command step python step.py\npath * .\ncwd * root")
    project.write("library.py", UNREACHED)
    project.cases("test_library.py", "import library", a="library.used(paddle.ones([1]))")
    hidden = "from paddle.static import ExecutionStrategy"
    project.cases("test_unimported.py", hidden, a="paddle.round(paddle.to_tensor(0.5))  # differs")
    project.outcome = project.irmatrix("upgrade", "--from", OLD, "--to", NEW, "-v", status=1)
    project.found = json.loads((project.reports / "upgrade.json").read_bytes())
    return project


def item_at(project, text):
    (item,) = [one for one in project.found["items"] if text in one["source"]]
    return item


def test_each_marked_line_has_one_item_of_its_kind_and_no_other_line_has_any(upgraded):
    marked = [
        (path.name, number, line.partition("  # ")[2])
        for path in upgraded.root.glob("*.py")
        for number, line in enumerate(path.read_text().splitlines(), 1)
        if line.endswith(("# differs", "# breaks", "# benign"))
    ]
    found = [(one["file"], one["line"], one["kind"]) for one in upgraded.found["items"]]
    imports = [one for one in found if one[0] == "test_unimported.py" and one[2] == "breaks"]
    assert len(imports) == 1 and sorted(found) == sorted(marked + imports)


def test_only_a_call_that_does_harm_makes_its_case_red(upgraded):
    cells = [one for one in upgraded.cells() if (one["paddle"], one["mode"]) == (NEW, "default")]
    green = {one["case"] for one in cells if one["verdict"] == "pass"}
    quiet = {one["case"] for one in cells if one["file"] == "test_quiet.py"}
    assert len(quiet) == 8 and green == {"test_wider", "test_accepted", "T.test_a", *quiet}


@pytest.mark.parametrize(
    "text, cause",
    [
        ("nn.Dropout", "moved-parameter"),
        ("step == 2345", "round-half"),
        ("t([True]) *", "type-promotion"),
        ("paddle.cumsum", "cumsum-dtype"),
        ("paddle.shape", "shape-dtype"),
    ],
)
def test_a_cause_is_one_whose_undoing_was_seen_to_help(upgraded, text, cause):
    assert item_at(upgraded, text)["id"] == cause


def test_an_item_has_the_span_of_its_call_and_the_case_that_made_it(upgraded):
    item = item_at(upgraded, "threading.Thread")
    assert item["cases"] == ["test_silent.py::test_thread"]
    if sys.version_info >= (3, 11):
        line = (upgraded.root / item["file"]).read_text().splitlines()[item["line"] - 1]
        assert line[item["column"] - 1 : item["end_column"] - 1] == "paddle.round(t([0.5]))"
    assert item_at(upgraded, "to_tensor(0.5)")["cases"] == ["test_unimported.py::T.test_a"]


RUN_EXAMPLES = """
import contextlib, io, json, sys
outputs = []
for example in json.load(sys.stdin):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            exec(example, {})
        except Exception as error:
            print("raises")
    outputs.append(printed.getvalue().replace("Tensor(shape=", "").split("stop_gradient")[-1])
print(json.dumps(outputs))
"""


def test_each_example_shows_its_difference_without_irmatrix(upgraded):
    items = [one for one in upgraded.found["items"] if one["file"] == "test_silent.py"]
    # These differ only in a dtype, which is cut from the output, or kill the process.
    left_out = ("paddle.shape", "cumsum", "/ np.array", "[::-1")
    items = [one for one in items if not any(text in one["source"] for text in left_out)]
    examples = [item["example"] for item in items]
    assert len(examples) > 15 and max(map(len, examples)) < 1200
    old, new = (
        json.loads(
            subprocess.check_output(
                [paddle_python(version), "-c", RUN_EXAMPLES], input=json.dumps(examples), text=True
            ).splitlines()[-1]
        )
        for version in (OLD, NEW)
    )
    assert "raises\n" not in old
    assert [example for example, a, b in zip(examples, old, new) if a == b] == []
    assert "Try    import numpy as np" in upgraded.outcome.out


def test_a_call_that_cannot_be_replayed_is_counted_and_named(upgraded):
    assert upgraded.found["not_replayed"] >= 1
    note = upgraded.cell(case="test_own_object", paddle=NEW)["note"]
    assert "could not be replayed, at test_quiet.py:" in note


def test_the_page_has_the_reach_of_each_file_and_the_examples(upgraded):
    reach = upgraded.found["reach"]
    assert f"reached {reach['run']} of the project's {reach['calls']} calls" in upgraded.outcome.out
    with chromium() as browser:
        page = browser.new_page()
        page.goto((upgraded.reports / "index.html").as_uri())
        row = page.locator("#reach .reach", has_text="library.py").first
        expect(row).to_contain_text("2 of 4" if sys.version_info >= (3, 11) else "1 of 2")
        item = page.locator("#work article", has=page.locator(".example")).first
        item.get_by_text("See it in plain Paddle").click()
        expect(item.locator(".example")).to_contain_text("import paddle")
        expect(page.locator("#benign")).to_be_visible()
