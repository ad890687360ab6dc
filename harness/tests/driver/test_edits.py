"""Edits of the source. Each drawn one is held against the same change to the syntax tree."""

import ast
import json
import os
import random
import subprocess

import drawn_code
import pytest
from irmatrix._migration import catalogue
from irmatrix._migration.edits import command
from irmatrix._migration.edits.document import Document
from irmatrix._migration.edits.proposals import candidates_for
from irmatrix._migration.edits.rewrite import SIDES, Rewrite, splices_for
from irmatrix._migration.finding import Versions

CAST = Rewrite({"right": '{it}.astype("float32")'}, parameters=SIDES)
ROUND = catalogue.load("round-half").call.all_rewrites()[0]
SEEDS = range(int(os.environ.get("SEEDS", "4")) * 25)


def expression(text, **operands):
    class Filling(ast.NodeTransformer):
        def visit_Name(self, node):
            return operands.get(node.id, node)

    return Filling().visit(ast.parse(text, mode="eval").body)


def is_mixed(node):
    operator = node.ops[0] if isinstance(node, ast.Compare) else getattr(node, "op", None)
    return isinstance(operator, (ast.Mult, ast.Div, ast.Gt))


def is_rounding(node):
    return isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "round"


class Expected(ast.NodeTransformer):
    def visit(self, node):
        self.generic_visit(node)
        if is_rounding(node):
            return expression("P.sign(x) * P.floor(x.abs() + 0.5)")
        if is_mixed(node) and isinstance(node, ast.Compare):
            node.comparators = [expression("it.astype('float32')", it=node.comparators[0])]
        elif is_mixed(node):
            side = "right" if isinstance(node, ast.BinOp) else "value"
            setattr(node, side, expression("it.astype('float32')", it=getattr(node, side)))
        return node


def splices_of(document):
    syntax = document.syntax
    edits = [splices_for(syntax, node, CAST) for node in syntax.nodes if is_mixed(node)]
    edits += [splices_for(syntax, node, ROUND) for node in syntax.nodes if is_rounding(node)]
    assert None not in edits
    return [splice for edit in edits for splice in edit]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_drawn_edit_changes_its_expression_and_no_other_byte(tmp_path, seed):
    draw = random.Random(seed)
    kinds = (drawn_code.mixed_statement, drawn_code.rounding_statement)
    statements = [draw.choice(kinds)(draw) for _ in range(4)]
    kept = "z = '不变'  \t# 不变\x0c\n"
    form = draw.choice(["utf-8", "utf-8-sig", "gbk"]), draw.choice(["\n", "\r\n"])
    path = tmp_path / "a.py"
    path.write_bytes(drawn_code.saved(drawn_code.HEADER + kept.join(statements), *form))
    document = Document(str(path))
    splices = splices_of(document)
    edited = document.edited(splices)

    assert ast.dump(ast.parse(edited)) == ast.dump(Expected().visit(ast.parse(document.content)))
    before, after = (one.splitlines(keepends=True) for one in (document.content, edited))
    assert len(before) == len(after)
    for number, (old, new) in enumerate(zip(before, after), 1):
        own = [one for one in splices if one.start[0] == number]
        text = old.decode(form[0])
        first = min((one.start[1] for one in own), default=len(text))
        last = max((one.end[1] for one in own), default=0)
        assert new.decode(form[0]).startswith(text[:first])
        assert new.decode(form[0]).endswith(text[last:])
        assert own or old == new


def edit(tmp_path, id, source, error="", name="a.py"):
    """The file after the first edit that is offered for the line with `# site`, or None."""
    path = tmp_path / name
    path.write_bytes(source.encode())
    document = Document(str(path))
    (line,) = [at for at, text in enumerate(document.syntax.lines, 1) if "# site" in text]
    span = (str(path), line, None, line, None)
    item = {"span": span, "id": id, "fact": None, "rewrites": None, "error": error}
    found = candidates_for(document, item, Versions("2.6.2", "3.3.1"))
    return document.edited(found[0].splices).decode() if found else None


@pytest.mark.parametrize(
    "id, before, after",
    [
        (
            "maximum-of-nan",
            "from paddle import fmax, maximum as most\ny = most(a, b())  # site\n",
            "from paddle import fmax, maximum as most\ny = fmax(a, b())  # site\n",
        ),
        (
            "maximum-of-nan",
            '"""Text."""\nimport os\ny = a.maximum(b)  # site\n',
            '"""Text."""\nimport paddle\nimport os\ny = paddle.fmax(a, b)  # site\n',
        ),
        # The arguments would be evaluated in another order, or twice.
        ("maximum-of-nan", "import paddle\ny = paddle.maximum(y=a(), x=b())  # site\n", None),
        ("maximum-tie-gradient", "import paddle\ny = paddle.maximum(a(), b)  # site\n", None),
        ("maximum-tie-gradient", "import paddle\ny = paddle.maximum(self.a, b)  # site\n", None),
        ("maximum-of-nan", "import paddle\ny = paddle.maximum(*both)  # site\n", None),
        ("maximum-of-nan", "def f(paddle):\n    return a.maximum(b)  # site\n", None),
        ("shape-is-size", "print(f'{x.shape=}')  # site\n", None),
        (
            "memory-optim",
            "import paddle\r\nif a:\r\n\tconfig.enable_memory_optim()  # site",
            "import paddle\r\nif a:\r\n\tif not paddle.framework.use_pir_api():\r\n"
            "\t\tconfig.enable_memory_optim()  # site",
        ),
        ("memory-optim", "import paddle\nif a: config.enable_memory_optim()  # site\n", None),
        (
            "execution-strategy",
            "import paddle\nif a:\n    s = paddle.static.ExecutionStrategy()  # site\n",
            "import paddle\nif a:\n    pass  # site\n",
        ),
        (
            "execution-strategy",
            "import paddle\ns = paddle.static.ExecutionStrategy()  # site\nrun(s)\n",
            None,
        ),
    ],
)
def test_an_edit_is_as_a_maintainer_would_write_it_or_is_not_offered(tmp_path, id, before, after):
    assert edit(tmp_path, id, before) == after


@pytest.mark.parametrize("layout", [{"indent": 1, "ensure_ascii": False}, {}])
def test_a_notebook_keeps_all_of_its_json_but_the_line(tmp_path, layout):
    def notebook(line):
        cells = [
            {"cell_type": "markdown", "metadata": {"source": [1]}, "source": ["x.shape 形"]},
            {"cell_type": "code", "source": ["%matplotlib inline\n", "a = '形'\n", line]},
            {"cell_type": "code", "outputs": [{"text": ["x.shape"]}], "source": "b = x.shape"},
        ]
        return json.dumps({"cells": cells, "nbformat": 4}, **layout) + "\n"

    path = tmp_path / "a.ipynb"
    path.write_text(notebook('y = "形", x.shape'))
    document = Document(str(path))
    node = next(one for one in document.syntax.nodes if isinstance(one, ast.Tuple)).elts[1]
    splices = splices_for(document.syntax, node, Rewrite({"it": "list({it})"}))
    assert document.edited(splices).decode() == notebook('y = "形", list(x.shape)')


def test_git_takes_the_patch_back(tmp_path):
    root = tmp_path / "root"
    path = root / "模 型" / "a b.py"
    path.parent.mkdir(parents=True)
    before = drawn_code.saved("# 形\x0c\ny = x * n", "gbk", "\r\n")
    path.write_bytes(before)
    edits = [{"file": str(path), "splices": splices_of(Document(str(path)))}]
    job = {"task": "render", "edits": edits, "root": str(root), "folder": str(tmp_path)}
    (file,) = command.answer(job)["files"]
    os.replace(file["final"], path)
    assert path.read_bytes() == before + b'.astype("float32")'
    subprocess.run(["git", "apply", "-R", "../patch"], cwd=root, check=True)
    assert path.read_bytes() == before
