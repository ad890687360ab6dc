"""--compare-values: numbers that change silently are found, and nothing else is."""

import json

import pytest
from playwright.sync_api import expect
from project import NEW, OLD
from records import chromium
from shared_run import SharedRun

BOTH = ("--paddle", f"{OLD},{NEW}", "--mode", "default", "--compare-values")
IRS = ("--mode", "legacy,pir", "--compare-values")

both_paddles = SharedRun(*BOTH)
both_irs = SharedRun(*IRS)

LIBRARY = """
    import numpy as np
    import paddle

    def outer(x): return middle(x * 2) + 1
    def middle(x): return inner(x / 2) * 3
    def inner(x):
        shifted = x + 1
        return paddle.round(shifted)  # deep ast sot

    class Net(paddle.nn.Layer):
        def __init__(self):
            super().__init__()
            self.fc = paddle.nn.Linear(4, 4)

        def forward(self, x):
            hidden = self.fc(x)
            size = paddle.linalg.norm(hidden, p=2, axis=[0, 1])  # layer
            return hidden / size
"""

# A case's name stands in a comment on the line that it must be traced to.
SILENT = """
    import irmatrix, numpy as np, paddle, pytest
    import library

    def halves(): return paddle.to_tensor([1.5, -0.5, 3.2])

    def test_divide():
        a, b = paddle.to_tensor([7]), paddle.to_tensor([2])
        (paddle.divide(a, b) * 2).numpy()  # divide

    def test_deep():
        library.outer(halves()).numpy()

    def test_layer():
        float(library.Net()(paddle.rand([3, 4])).sum())

    def test_dtype():
        total = paddle.cumsum(paddle.ones([2], "int32"))  # dtype
        np.asarray(total)

    def test_shape():
        where = paddle.nonzero(paddle.to_tensor([0, 1, 1]), as_tuple=True)  # shape
        print(where[0])

    def test_nan():
        most = paddle.to_tensor([1.0, float("nan"), 2.0]).max()  # nan
        most.item()

    def test_through_numpy():
        rounded = (halves() + 1).round()  # through_numpy
        (paddle.to_tensor(rounded.numpy() + 1) * 2).tolist()

    def test_ast():
        paddle.jit.to_static(library.inner, full_graph=True)(halves()).numpy()

    def test_sot():
        paddle.jit.to_static(library.inner, full_graph=False)(halves()).numpy()

    def test_static():
        paddle.enable_static()
        try:
            with paddle.static.program_guard(paddle.static.Program()):
                x = paddle.static.data("x", [2], "float32")
                y = paddle.round(x * 0.5)  # static
                z = y + 1
                paddle.static.Executor().run(feed={"x": np.float32([1, 5])}, fetch_list=[z])
        finally:
            paddle.disable_static()

    def test_predictor(tmp_path):
        class Net(paddle.nn.Linear):
            def forward(self, x):
                hidden = paddle.nn.functional.linear(x, self.weight, self.bias)
                return paddle.abs(paddle.tanh(hidden))

        net = paddle.jit.to_static(Net(2, 2), [paddle.static.InputSpec([1, 2])], full_graph=True)
        paddle.jit.save(net, f"{tmp_path}/m")
        (graph,) = [*tmp_path.glob("*.json"), *tmp_path.glob("*.pdmodel")]
        config = paddle.inference.Config(str(graph), f"{tmp_path}/m.pdiparams")
        predictor = paddle.inference.create_predictor(config)  # predictor
        predictor.get_input_handle("x").copy_from_cpu(np.full([1, 2], 9, "float32"))
        predictor.run()
        predictor.get_output_handle(predictor.get_output_names()[0]).copy_to_cpu()
"""
CAUSES = {
    "divide": "integer-divide",
    "deep": "round-half",
    "layer": "matrix-norm",
    "dtype": "cumsum-dtype",
    "shape": "nonzero-tuple",
    "nan": "extreme-of-nan",
    "through_numpy": "round-half",
    "ast": "round-half",
    "sot": "round-half",
    "static": "round-half",
    "predictor": "onednn-wrong-result",
}


@both_paddles.part(status=1)
def silent(project):
    project.write("library.py", LIBRARY)
    project.write("test_silent.py", SILENT)
    # Experiments have a time limit, and each would import pytest again.
    project.write("rules/a.rules", "preload * pytest")


def comment_at(project, site):
    lines = (project.root / site["file"]).read_text().splitlines()
    return lines[site["line"] - 1].partition("  # ")[2].split()


@pytest.mark.parametrize("name", CAUSES)
def test_a_silent_change_is_found_at_the_line_that_makes_it(silent, name):
    assert silent.cell(case=f"test_{name}", paddle=OLD)["verdict"] == "pass"
    cell = silent.cell(case=f"test_{name}", paddle=NEW)
    assert (cell["verdict"], cell["values"]) == ("fail", "differ")
    assert name in comment_at(silent, cell["site"]), cell
    assert cell["cause"]["id"] == CAUSES[name]


def test_the_message_has_the_call_both_values_and_the_size(silent):
    message = silent.cell(case="test_deep", paddle=NEW)["message"]
    assert "paddle.round(shifted)" in message and "largest difference 1," in message
    assert "float32 [3]  3, 1, 4" in message and "float32 [3]  2, 0, 4" in message
    assert "int32 [2]" in silent.outcome.out and "int64 [2]" in silent.outcome.out


def test_upgrade_compares_values_unless_told_not_to(project):
    project.write("demo.py", "import paddle\nprint(paddle.round(paddle.to_tensor([0.5])))")
    project.write("rules/a.rules", "script demo.py")
    upgrade = ("upgrade", "--from", OLD, "--to", NEW)
    project.irmatrix(*upgrade, status=1)
    items = json.loads((project.reports / "upgrade.json").read_text())["items"]
    (item,) = [one for one in items if one["kind"] != "suspect"]
    assert (item["kind"], item["file"], item["line"]) == ("differs", "demo.py", 2)
    assert "even" in item["cause"] and "floor" in item["cure"]
    assert "even neighbour" in project.irmatrix("why", "demo.py", *BOTH).out
    project.irmatrix(*upgrade, "--no-compare-values", status=0)


INNER_BREAK = """
    import paddle

    def count(x, n):
        total = paddle.zeros([1])
        for i in range({outer}):  # loop
            for j in range(n):
                if x[j] > 1:
                    break
                total = total + 1
        return total

    def test_break():
        function = paddle.jit.to_static(count, full_graph=True)
        function(paddle.to_tensor([0.0, 1, 2]), paddle.to_tensor(3)).numpy()
"""


@both_paddles.part(status=1)
def inner_breaks(project):
    for outer in "n2":
        project.write(f"test_range_{outer}.py", INNER_BREAK.format(outer=outer))


@pytest.mark.parametrize("outer", ["n", "2"])
def test_an_inner_break_under_ast_is_found_in_the_loop(inner_breaks, outer):
    cell = inner_breaks.cell(file=f"test_range_{outer}.py", paddle=NEW)
    assert cell["verdict"] == "fail" and comment_at(inner_breaks, cell["site"]) == ["loop"]


QUIET = """
    import os, random, time
    import numpy as np, paddle

    IS_PIR = paddle.get_flags("FLAGS_enable_pir_api")["FLAGS_enable_pir_api"]

    def test_seeded():
        (paddle.rand([3]) + random.random() + np.random.rand()).numpy()

    def test_own_generator():
        paddle.to_tensor(np.random.default_rng().random(3)).numpy()

    def test_clock():
        paddle.to_tensor(time.time_ns()).numpy()

    def test_nothing():
        paddle.seed(1)

    def test_only_calls():
        paddle.ones([1]) + 1

    def test_own_seed_is_kept():
        assert FIRST_DRAW == np.random.RandomState(7).rand()

    def test_rounding():
        paddle.to_tensor([1000.0, 0.0]).scale(1 + 1e-6 * IS_PIR, 1e-4 * IS_PIR).numpy()

    def test_drift():
        error = paddle.to_tensor(1e-7 * IS_PIR)
        for step in range(60):
            error = error * 1.2
            float(error + 1)

    np.random.seed(7)
    FIRST_DRAW = np.random.rand()
"""


def test_no_false_alarms(project):
    project.write("test_quiet.py", QUIET)
    shown = project.run(*IRS, status=0).out
    cells = {one["case"][5:]: one for one in project.cells() if one["mode"] == "pir"}
    assert {name: one["values"] for name, one in cells.items()} == {
        "seeded": "agree",
        "own_generator": "not comparable",
        "clock": "not comparable",
        "nothing": "nothing",
        "own_seed_is_kept": "nothing",
        "only_calls": "agree",
        "rounding": "agree",
        "drift": "drift",
    }
    assert "does not agree with itself" in cells["clock"]["note"]
    assert "nothing was compared" in cells["nothing"]["note"]
    assert "Values were compared in 6 of 8 cases" in shown


LOOP = """
    import paddle
    IS_PIR = paddle.get_flags("FLAGS_enable_pir_api")["FLAGS_enable_pir_api"]

    def test_loop():
        loss = paddle.to_tensor(1.0 + 2e-7 * IS_PIR)
        for step in range({steps}):
            loss = loss * (0.9 if IS_PIR and step == {jump} else 0.9999)  # jump
            loss.item()
"""


JUMPS = [(40, 25), (5000, 4000)]


@both_irs.part(status=1)
def jumps(project):
    for steps, jump in JUMPS:
        project.write(f"test_{steps}_steps.py", LOOP.format(steps=steps, jump=jump))


@pytest.mark.parametrize("steps, jump", JUMPS)
def test_a_jump_in_a_series_fails_however_late_it_comes(jumps, steps, jump):
    cell = jumps.cell(file=f"test_{steps}_steps.py", mode="pir")
    assert cell["verdict"] == "fail" and comment_at(jumps, cell["site"]) == ["jump"]
    points = cell["difference"]["series"]["points"]
    assert all(
        (abs(a - b) > 0.01) == (step > jump)
        for step, a, b in points
        if abs(step - jump) > 64 or steps < 64
    )


@both_irs.part(status=1)
def ruled(project):
    for name in ("loose", "off", "known", "tight"):
        project.write(f"test_{name}.py", LOOP.format(steps=3, jump=-1 if name == "tight" else 1))
    project.write(
        "rules/a.rules",
        """
        values test_loose.py rtol=0.2
        values test_off.py off
        values test_tight.py rtol=0 atol=0
        xfail test_known.py match="the value of *" if mode=pir
        """,
    )


def test_rules_set_tolerances_leave_files_out_and_expect_differences(ruled):
    found = {one["file"]: one["verdict"] for one in ruled.cells() if one["mode"] == "pir"}
    expected = {"loose": "pass", "off": "pass", "known": "xfail", "tight": "fail"}
    assert found == {f"test_{name}.py": verdict for name, verdict in expected.items()}


def test_values_are_compared_again_under_failed_and_not_otherwise(ruled, project):
    ruled.copy_to(project)
    project.run("--failed", "test_tight.py", status=1)
    project.run(*{cell["file"] for cell in ruled.cells()}, "--mode", "legacy,pir", status=0)


DOUBTS = """
    import subprocess, sys, unittest
    import numpy as np, paddle
    PIR = int(paddle.get_flags("FLAGS_enable_pir_api")["FLAGS_enable_pir_api"])

    def test_fewer():
        for _ in range(3 - PIR):
            paddle.ones([]).item()

    def test_beside_noise():
        print(paddle.to_tensor(np.random.default_rng().random(2)))
        print(paddle.to_tensor(PIR))

    def test_parameter():
        start = paddle.nn.initializer.Constant(PIR)
        print(paddle.create_parameter([1], "float32", default_initializer=start))

    def test_gradient():
        x = paddle.to_tensor([1.0], stop_gradient=False)
        (x * PIR).backward()
        x.gradient()

    class Seeded(unittest.TestCase):
        @classmethod
        def setUpClass(cls):
            cls.first = paddle.rand([]).item()

        def test_draws_anew(self):
            assert paddle.rand([]).item() != self.first
"""


@both_irs.part(status=1)
def doubts(project):
    project.write("test_doubts.py", DOUBTS)
    source = "import paddle\npaddle.to_tensor(int(paddle.framework.use_pir_api()))"
    cell = {"cell_type": "code", "metadata": {}, "source": source}
    project.write("shown.ipynb", json.dumps({"cells": [cell]}))
    project.write("rules/doubts.rules", "notebook shown.ipynb")


def test_nothing_that_differs_is_called_agreement(doubts):
    found = {one["case"]: one["values"] for one in doubts.cells() if one["mode"] == "pir"}
    assert found.pop("Seeded.test_draws_anew") == "agree"
    assert len(found) == 5 and set(found.values()) == {"differ"}
    assert "is 3 in 3.3.1 legacy and 2 in" in doubts.cell(case="test_fewer", mode="pir")["message"]


@both_irs.part(status=1)
def large(project):
    project.write(
        "test_large.py",
        """
        import paddle
        def test_large():
            x = paddle.zeros([5_000_000])
            x[4_000_001] = float(paddle.get_flags("FLAGS_enable_pir_api")["FLAGS_enable_pir_api"])
            x.numpy()
        """,
    )


def test_one_element_of_a_tensor_past_the_limit_still_counts(large):
    assert "summarised" in large.cell(mode="pir")["message"]


@both_paddles.part(status=1)
def stateful(project):
    project.cases(
        "test_state.py",
        "seen = [paddle.zeros([1])]",
        a="seen.append(paddle.round(paddle.to_tensor([0.5])))",
        b="seen[-1].numpy()",
    )


def test_a_difference_that_needs_an_earlier_case_is_found(stateful):
    assert stateful.cell(case="T.test_b", paddle=NEW)["values"] == "differ"


TRANSLATED = """
    import paddle
    from paddle.jit.sot.opcode_translator.executor.executor_cache import OpcodeExecutorCache

    def function(x):
        y = x * 2
        if y.sum() > 1:
            y = y + y.mean().item()
        print(y.numpy())
        return y + 1

    def test_sot():
        paddle.jit.to_static(function, full_graph=False)(paddle.ones([2])).numpy()
        print("SEEN", OpcodeExecutorCache().translate_count)

    def branch(x):
        return x + float(x.sum()) if x.sum() > 0 else x

    def test_ast():
        converted = paddle.jit.to_static(branch, full_graph=True)
        converted(paddle.ones([2])).numpy()
        print("SEEN", len(converted.concrete_program.main_program.global_block().ops))

    class Dense(paddle.nn.Linear):
        def forward(self, x, scale=2):
            return paddle.nn.functional.relu(super().forward(x)).scale(scale)[:, ::-1]

    def test_layers():
        net = paddle.nn.Sequential(Dense(2, 2), paddle.nn.LayerNorm(2), paddle.nn.Linear(2, 1))
        before = OpcodeExecutorCache().translate_count
        paddle.jit.to_static(net, full_graph=False)(paddle.ones([1, 2]))
        spec = [paddle.static.InputSpec([None, 2])]
        whole = paddle.jit.to_static(paddle.nn.Linear(2, 2), spec, full_graph=True)
        ops = whole.forward.concrete_program.main_program.global_block().ops
        print("SEEN", f"{OpcodeExecutorCache().translate_count - before},{len(ops)}")
"""


@both_paddles.part(status=0)
def translated(project):
    project.write("test_translated.py", TRANSLATED)


def test_watching_does_not_change_what_is_translated(translated, project):
    def seen(ran):
        logs = {(one["case"], one["paddle"]): ran.log(one) for one in ran.cells()}
        return {key: log.partition(b"SEEN")[2].split()[0] for key, log in logs.items()}

    project.write("test_translated.py", TRANSLATED)
    project.run(*BOTH[:-1], status=0)
    assert seen(translated) == seen(project)


def test_the_page_shows_both_values_and_plots_a_series(jumps):
    with chromium() as browser:
        page = browser.new_page()
        page.goto((jumps.reports / "index.html").as_uri())
        page.fill("#search", "test_40_steps")
        expect(page.locator("tr.case")).to_have_count(1)
        page.locator("tr.case td", has_text="fail").click()
        shown = page.locator(".difference").last
        for side in jumps.cell(file="test_40_steps.py", mode="pir")["difference"]["sides"]:
            assert side["elements"][0] in shown.inner_text()
        assert shown.locator("svg .line").count() == 2
