"""`upgrade --fix` and `--diff`. One run of each serves all of these tests."""

import json
import os
import random
import subprocess
import textwrap

import drawn_code
import pytest
from playwright.sync_api import expect
from project import NEW, OLD, Project, paddle_python
from records import chromium

pytestmark = pytest.mark.xdist_group("fix")

# A line that starts with - is taken out by the fix, and one with + is put in.
LIBRARY = """
     import paddle
     from paddle.base.core import VarDesc

     def total(prices, counts):
    -    return (prices * counts).sum()  # in yuan
    +    return (prices * counts.astype(prices.dtype)).sum()  # in yuan

     def both(x, n):
    -    return x * n + x / n
    +    return x * n.astype(x.dtype) + x / n.astype(x.dtype)

     def of_two_dtypes(a, b):
         return a.abs() * b

     def dropout():
    -    return paddle.nn.Dropout(0.5, 0)
    +    return paddle.nn.Dropout(0.5, axis=0)

     def graph(x):
    -    text = paddle.static.default_main_program().to_string(True) + str(x.desc.shape())
    +    text = str(paddle.static.default_main_program()) + str(x.shape)
         return "x" in text

     def accepted(x):
         return paddle.round(x)  # irmatrix: ignore

     def pooled(image):
         return paddle.nn.functional.max_pool2d(image, 3, return_mask=True, ceil_mode=True)

     def unreached(x):
    -    if x.dtype == VarDesc.VarType.FP32:
    +    if x.dtype == paddle.float32:
             return paddle.norm(x, 2, (0, 1))
"""

TESTS = """
    import drawn, library, linked, paddle

    x, n = paddle.to_tensor([2.5, 0.5]), paddle.to_tensor([2, 3])

    def test_total():
        assert library.total(x, n) == 6.5

    def test_both():
        library.both(x, n)

    def test_two_dtypes():
        library.of_two_dtypes(x, n), library.of_two_dtypes(n, x)

    def test_dropout():
        library.dropout()(paddle.ones([8, 8]))

    def test_graph():
        paddle.enable_static()
        try:
            assert library.graph(paddle.static.data("x", [1]))
        finally:
            paddle.disable_static()

    def test_accepted():
        library.accepted(x)

    def test_pooled():
        library.pooled(paddle.rand([1, 1, 7, 7]))

    def test_linked():
        linked.total(x, n)

    def test_drawn():
        drawn.run()
"""


def library(left_out):
    lines = textwrap.dedent(LIBRARY).splitlines()[1:]
    return "".join(f"{line[1:]}\n" for line in lines if not line.startswith(left_out))


def drawn():
    draw = random.Random(1)
    kinds = (drawn_code.mixed_statement, drawn_code.rounding_statement)
    body = "".join(kind(draw) for kind in kinds for _ in range(12))
    source = f"{drawn_code.HEADER}def run():\n{textwrap.indent(body, chr(9))}"
    return drawn_code.saved(source, "gbk", "\r\n")


def notebook(line):
    source = ["import paddle\n", "x = paddle.ones([2])  # 一\n", line]
    cells = [{"cell_type": "code", "metadata": {}, "outputs": [], "source": source}]
    return json.dumps({"cells": cells, "nbformat": 4}, indent=1, ensure_ascii=False).encode()


def contents(project):
    return {name: (project.root / name).read_bytes() for name in project.written}


def upgrade(project, option):
    outcome = project.irmatrix("upgrade", "--from", OLD, "--to", NEW, option, status=1)
    outcome.items = json.loads((project.reports / "upgrade.json").read_bytes())["items"]
    return outcome


@pytest.fixture(scope="module")
def fixed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fix")
    project = Project(folder / "项目")
    project.write("library.py", library("+").encode()).chmod(0o751)
    project.write("drawn.py", drawn())
    project.write("test_all.py", TESTS)
    project.write("demo.ipynb", notebook("x + paddle.arange(2)"))
    project.write("rules/a.rules", "notebook demo.ipynb\npath * .")
    outside = project.write("../outside.py", "def total(x, n):\n    return x * n\n")
    (project.root / "linked.py").symlink_to(outside)
    project.before = contents(project)
    project.outcome = upgrade(project, "--fix")
    project.after = contents(project)
    project.first = project.copy_to(Project(folder / "first"))
    return project


def item_with(items, text):
    (item,) = [one for one in items if text in one["source"]]
    return item


def test_only_the_expressions_change(fixed):
    assert fixed.after["library.py"].decode() == library("-")
    assert fixed.after["demo.ipynb"] == notebook("x + paddle.arange(2).astype(x.dtype)")
    assert os.stat(fixed.root / "library.py").st_mode & 0o777 == 0o751
    changed = {name for name in fixed.before if fixed.before[name] != fixed.after[name]}
    assert changed == {"library.py", "demo.ipynb", "drawn.py"}


def test_each_item_says_how_its_edit_was_checked_or_why_there_is_none(fixed):
    items = fixed.outcome.items
    assert item_with(items, "in yuan")["edit"] == {"checked": "run", "applied": True}
    assert item_with(items, "FP32")["edit"] == {"checked": "source", "applied": True}
    mend = item_with(items, "ceil_mode")
    assert not mend["edit"]["applied"] and "your choice" in mend["reason"]
    assert "ceil_mode=False" in mend["diff"]
    assert item_with(items, "a.abs()")["edit"] is None  # no one dtype serves both calls
    unsafe = item_with(items, "paddle.norm")
    assert unsafe["edit"] is None and "no case reaches it" in unsafe["reason"]
    assert "+    return (prices * counts.astype(prices.dtype)).sum()" in fixed.outcome.out


def test_the_page_shows_what_is_left_and_then_the_edits(fixed):
    with chromium() as browser:
        page = browser.new_page()
        page.goto((fixed.first.reports / "index.html").as_uri())
        expect(page.locator("#work article").first).to_contain_text("Not made")
        expect(page.locator("#work")).to_contain_text("+x + paddle.arange(2).astype(x.dtype)")


def test_plain_python_computes_the_old_values_on_the_new_paddle(fixed, tmp_path):
    """Without irmatrix. The tracing function sees each value of y."""
    program = textwrap.dedent("""
        import sys, drawn
        def trace(frame, *_):
            y = frame.f_locals.get("y")
            print(y.tolist() if hasattr(y, "tolist") else y[0].tolist() if type(y) is list else y)
            return trace
        sys.settrace(lambda frame, *_: trace if frame.f_code.co_name == "run" else None)
        drawn.run()
    """)
    (tmp_path / "drawn.py").write_bytes(fixed.before["drawn.py"])
    old, new = (
        subprocess.check_output([paddle_python(version), "-Bc", program], cwd=folder).splitlines()
        for version, folder in ((OLD, tmp_path), (NEW, fixed.root))
    )
    assert list(dict.fromkeys(old)) == list(dict.fromkeys(new)) and len(set(old)) > 10


def test_git_takes_the_patch_back(fixed):
    fixed.first.shell("git apply -R reports/upgrade.patch", check=True)
    for name in ("library.py", "demo.ipynb", "drawn.py"):
        assert (fixed.first.root / name).read_bytes() == fixed.before[name]


def test_a_second_time_finds_nothing_more_to_edit(fixed):
    outcome = upgrade(fixed, "--diff")
    assert outcome.out == "" and contents(fixed) == fixed.after
    left = {item["source"].split("(")[0] for item in outcome.items}
    assert left == {
        "return paddle.nn.functional.max_pool2d",
        "return x * n",
        "return paddle.norm",
        "return a.abs",
    }


@pytest.mark.parametrize("other", ["--diff", "--no-compare-values", "--shard=1/2"])
def test_an_option_that_would_spoil_the_proof_is_refused(project, other):
    project.write("test_a.py", "def test_a(): pass")
    outcome = project.irmatrix("upgrade", "--from", OLD, "--to", NEW, "--fix", other, status=2)
    assert other.partition("=")[0] in outcome.err
