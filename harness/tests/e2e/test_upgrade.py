"""`upgrade`, and the causes that are worked out by asking the two Paddles."""

import json
import re
import shutil
import sys
from pathlib import Path

from project import CHECKOUT, IRMATRIX, NEW, OLD, paddle_python

PADDLES = ("--from", OLD, "--to", NEW)
HAS_COLUMNS = sys.version_info >= (3, 11)

LIBRARY = """
    import numpy as np
    import paddle
    from paddle import nn

    def graph():
        program = paddle.static.Program()
        paddle.enable_static()
        with paddle.static.program_guard(program):
            paddle.static.data("x", [1]) + 1
        paddle.disable_static()
        return program

    def moved():
        from paddle.jit.dy2static.base_transformer import BaseTransformer

    def removed():
        paddle.static.nn.data_norm

    def flag():
        paddle.set_flags({"FLAGS_tracer_mkldnn_ops_on": ""})

    def attribute():
        program = graph()
        program.global_block().ops[0].attr_names

    def keyword_only():
        nn.GroupNorm(1, 2, 1e-5, None, False)

    def renamed():
        getattr(paddle, "vsplit")(paddle.eye(2), num_or_sections=2)

    def shifted():
        layer = nn.Dropout(0.5, None, "downscale_in_infer")
        assert layer(paddle.ones([4])).max() <= 1

    class Stack(nn.Layer):
        def __init__(self):
            super().__init__()
            self.modules = nn.LayerList()

    def clash():
        len(Stack().modules) + len(list(Stack().modules[:]))

    def numpy():
        np.float_

    def dependency():
        import astor

    def unknown():
        assert paddle.round(paddle.to_tensor(0.5)).item() < 9 and paddle.__version__ < "3"

    def untested():
        paddle.static.ExecutionStrategy()
"""

# The text on the line to change, the cause's id, and a part of its cure.
EXPECTED = {
    "moved": ("import BaseTransformer", "moved-name", "transformers.base.BaseTransformer"),
    "removed": ("data_norm", "removed-name", None),
    "flag": ("set_flags", "removed-flag", "FLAGS_tracer_onednn_ops_on"),
    "attribute": ("attr_names", "pir-attribute", "get_attr_names()"),
    "keyword_only": ("GroupNorm", "moved-parameter", "weight_attr= and bias_attr="),
    "renamed": ("vsplit", "removed-parameter", "num_or_indices"),
    "shifted": ("nn.Dropout", "moved-parameter", "mode="),
    "clash": ("self.modules =", "subclass-clash", "another name"),
    "numpy": ("np.float_", "other-package", "numpy==1."),
    "dependency": ("import astor", "dropped-dependency", "requirements"),
    "unknown": ("paddle.round", None, None),
}


def items_of(project):
    return json.loads((project.reports / "upgrade.json").read_bytes())["items"]


def test_causes_are_worked_out_in_a_project_without_set_up(project):
    lines = project.write("shop/net.py", LIBRARY).read_text().splitlines()
    calls = "".join(f"def test_{name}(): net.{name}()\n" for name in EXPECTED)
    more = (
        "def test_again(): net.flag()\ndef test_fine(): open('shop/net.py')\ndef test_old(): 1 / 0"
    )
    project.write("tests/test_net.py", f"from shop import net\n{calls}{more}")
    (project.root / "rules").rmdir()
    pythons = ("--from", paddle_python(OLD), "--to", paddle_python(NEW))
    shown = project.irmatrix("upgrade", *pythons, status=1).out

    breaks = [item for item in items_of(project) if item["kind"] == "breaks"]
    assert len(breaks) == len(EXPECTED) and len(breaks[0]["cases"]) == 2
    for item in breaks:
        text, cause, cure = EXPECTED[item["cases"][-1].partition("::test_")[2]]
        assert item["file"] == "shop/net.py" and text in lines[item["line"] - 1], item
        assert item.get("id") == cause and (item["cause"] is None) == (cause is None), item
        assert item["cure"] is None if cure is None else cure in item["cure"], item
    assert any(
        item["kind"] == "suspect" and "Strategy" in item["source"] for item in items_of(project)
    )
    assert "12 of the 13 cases that pass on 2.6.2 break on 3.3.1" in shown
    assert "Failing before the upgrade, on 2.6.2: 1 case" in shown and "Traceback" not in shown

    cell = project.cell(case="test_attribute", paddle=NEW, mode="default")
    assert set(cell["site"]) == {"file", "line"} and set(cell["cause"]) == {"id", "summary", "cure"}
    assert project.cell(case="test_attribute", paddle=NEW, mode="legacy")["verdict"] == "pass"
    first = items_of(project)
    (project.reports / "upgrade.json").unlink()
    project.irmatrix("report", status=1)
    assert items_of(project) == first
    project.run("--failed", "-k", "test_flag", status=1)
    assert project.cell(paddle=NEW)["exception"] == "ValueError"


def test_declared_requirements_are_installed_and_give_the_exit_status(project):
    project.write(
        "pyproject.toml", '[project]\nname = "shop"\nversion = "1"\ndependencies = ["six"]'
    )
    project.write("requirements.txt", "paddlepaddle>=2.4,<3\ndecorator")
    project.write("shop/__init__.py", "")
    project.write("shop/cart.py", "import decorator, six")
    project.cases("test_a.py", old="import absent", compiled="import shop.kernel")
    skips = "paddle.__version__ < '3' or self.skipTest('')"
    project.cases("test_b.py", "import shop.cart", fine="pass", gone=skips)
    before = {path.name for path in project.root.iterdir()}
    hints = project.irmatrix("upgrade", *PADDLES, "--no-requirements", status=5).out
    assert re.search(
        "--with PACKAGE for the packages that provide: (absent, six|six, absent)\n", hints
    )
    assert "own shop.kernel is missing" in hints
    outcome = project.irmatrix("upgrade", status=0)
    assert "skipped or not run on 3.3.1" in outcome.out
    assert f"comparing Paddle {OLD}, which the requirements ask for, with {NEW}" in outcome.err
    assert {path.name for path in project.root.iterdir()} - {"__pycache__"} == {*before, "reports"}
    assert "--from" in project.irmatrix("upgrade", "--from", NEW, status=2).err


def test_the_commands_for_ci_are_green_where_upgrade_is(project):
    (project.root / "rules").rmdir()
    project.write("requirements.txt", "decorator")
    project.write("cart.py", "import decorator\nopen('requirements.txt')")
    static = "paddle.enable_static(); paddle.exp(paddle.static.data('x', [2]))"
    project.cases("tests/test_a.py", "import cart", not_under_legacy=static)
    last = project.irmatrix("upgrade", "--no-compare-values", status=0).out.splitlines()[-1]
    manual = (CHECKOUT / "docs/ci.md").read_text()
    (shown,) = set(re.findall(r"irmatrix (run --[^'\n]*)", manual))
    assert shown.startswith(last.split(maxsplit=1)[1])
    project.write("rules/expected.rules", "xfail tests/test_other.py")
    project.irmatrix(*shown.split(), status=0)


SEVERAL = """
    import paddle
    a, b, c = (paddle.to_tensor(number) for number in (0.5, 1.5, 2.5))
    total = paddle.round(a) + paddle.round(b) + c.round()
    offsets = paddle.arange(3, dtype="int32").cumsum()
    assert total.item() == 6 and offsets.dtype == paddle.int32
"""


def test_every_fault_that_breaks_a_case_is_an_item(project):
    """Also a broken import, a failure that a rule accepts, and several silent changes at once."""
    project.write("pyproject.toml", "")
    project.write(
        "setup.py",
        "import setuptools\nsetuptools.setup(name='shop', "
        "packages=['shop'], install_requires=['six', 'decorator'])",
    )
    project.write("shop/__init__.py", "import decorator, six")
    project.cases("test_a.py", "from paddle.static import ExecutionStrategy", a="pass", b="pass")
    known = "paddle.ones([1]) * paddle.arange(1), paddle.static.ExecutionStrategy"
    project.cases("test_b.py", "import shop", known=known)
    project.cases("test_c.py", value="irmatrix.same('version', paddle.__version__)")
    lines = project.write("several.py", SEVERAL).read_text().splitlines()
    project.write("rules/a.rules", "xfail test_b if paddle>=3\nscript several.py")
    before = {path.name for path in project.root.iterdir()}
    project.irmatrix("upgrade", *PADDLES, status=1)
    assert {path.name for path in project.root.iterdir()} - {"__pycache__"} == {*before, "reports"}

    items = items_of(project)
    assert [(one["file"], one["kind"], len(one["cases"]), one.get("id")) for one in items] == [
        ("test_a.py", "breaks", 2, "execution-strategy"),
        *[("several.py", "breaks", 1, "round-half")] * (2 if HAS_COLUMNS else 1),
        ("several.py", "breaks", 1, "cumsum-dtype"),
        ("test_b.py", "breaks", 1, "type-promotion"),
        ("test_c.py", "differs", 1, None),
        ("test_b.py", "suspect", 0, "execution-strategy"),
    ]
    cell = project.cell(file="several.py", paddle=NEW, mode="default")
    assert cell["site"]["line"] == 3 and cell["cause"]["id"] == "round-half"
    assert {finding["evidence"] for finding in cell["findings"]} == {"experiment"}
    assert "Also at several.py:4" in (project.reports / "junit.xml").read_text()
    if HAS_COLUMNS:
        spans = [(one["line"] - 1, one["column"] - 1, one["end_column"] - 1) for one in items[1:4]]
        assert [lines[line][start:end] for line, start, end in spans] == [
            "paddle.round(a)",
            "c.round()",
            'paddle.arange(3, dtype="int32").cumsum()',
        ]


def test_every_report_points_at_the_site_with_each_column_s_own_cause(project):
    project.write(
        "lib.py",
        """
        import paddle
        def work():
            if paddle.__version__ < "3":
                raise TypeError("only on 2")
            paddle.ones([1]) * paddle.arange(1)
        """,
    )
    project.cases("test_a.py", "import lib", a="lib.work()", b="lib.work()")
    options = ("--paddle", f"{OLD},{NEW}", "--mode", "legacy")
    shown = project.run(*options, env={"GITHUB_ACTIONS": "true"}, status=1).out
    notes = [
        line for line in shown.splitlines() if line.startswith("::error") and "T.test_a" in line
    ]
    assert [note.split(",title")[0] for note in notes] == [
        f"::error file=lib.py,line={n}" for n in (4, 5)
    ]
    assert "only on 2" in notes[0] and "Cure: Cast" in notes[1] and "only on 2" not in notes[1]
    assert 'file="lib.py" line="5"' in (project.reports / "junit.xml").read_text()
    brief = "\n".join(line for line in shown.splitlines() if not line.startswith("::"))
    assert brief.count("lib.py:5  fails 2 cases") == 1 and "Traceback" not in brief
    assert "Traceback" in project.run("--mode", "legacy", "-v", status=1).out


def test_a_green_run_prints_a_few_lines_and_loads_no_catalogue(project):
    loaded = "assert 'irmatrix._migration.catalogue' in sys.modules"
    project.cases("cases/test_a.py", **{f"n{i}": loaded for i in range(80)})
    project.write("rules/a.rules", "xfail test_a")
    shown = project.run("--mode", "pir", status=0).out
    assert len(shown.splitlines()) <= 10 and "80 xfail" in shown and "green cells" not in shown
    assert "80 of 80 cells fail as expected" in (project.reports / "index.html").read_text()
    assert not any("findings" in cell for cell in project.cells())


def test_a_broken_catalogue_is_an_error_that_names_the_entry(project, tmp_path, monkeypatch):
    program = tmp_path / "program"
    shutil.copytree(IRMATRIX.parent / "python", program / "python")
    for file in filter(Path.is_file, IRMATRIX.parent.glob("*irmatrix*")):
        shutil.copy(file, program)
    monkeypatch.setattr("project.IRMATRIX", program / "irmatrix")
    entry = program / "python/irmatrix/_migration/catalogue/round_half/__init__.py"
    entry.write_text(entry.read_text().replace("cure=", "kure="))
    project.cases("test_a.py", a="assert 0")
    for command, status in ((["scan", *PADDLES], 2), (["run", "--mode", "pir"], 1)):
        said = project.irmatrix(*command, status=status).err
        assert "entry round-half, in " in said and "'kure'" in said


def test_why_gives_a_known_cause_at_once(project):
    count = "open('../runs', 'a').write('x')"
    project.cases("test_a.py", a=f"{count}; paddle.ones([1]) * paddle.arange(1)")
    project.cases("test_b.py", b="assert paddle.round(paddle.to_tensor(2.5)).item() == 3")
    shown = project.irmatrix("why", "test_a.py::T.test_a", status=0).out
    assert "Answer: fails in 3.3.1 legacy, 3.3.1 pir. Paddle 3.3.1 no longer mixes" in shown
    assert (project.root.parent / "runs").read_text() == "xx"
    shown = project.irmatrix("why", "test_b.py::T.test_b", "--paddle", f"{OLD},{NEW}", status=0).out
    assert "even neighbour" in shown
