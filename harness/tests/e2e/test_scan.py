"""`scan`. In these sources, a line ends with the id of each cause that must be found in it."""

import json
import re

import pytest
from project import NEW, OLD, Project

PADDLES = ("--from", OLD, "--to", NEW)

NAMES = """
    import numpy as np
    import paddle as P
    import paddle.nn.functional as F
    from paddle import nn, static
    from paddle.base.dygraph import to_variable  # to-variable
    from paddle.static import *
    import astor  # dropped-dependency

    layers = static.nn
    layers.data_norm  # removed-name
    ExecutionStrategy()  # execution-strategy
    to_variable(np.float_(1))  # other-package
    P.never_was
    "层", P.nonzero(x, True), P.nonzero(y, True), np.mat  # nonzero-tuple nonzero-tuple numpy-mat
    isinstance(static.data("x", [1]), P.common_ops_import.Variable)  # value-is-no-variable
    P.set_flags({"FLAGS_check_nan_inf": 1, "FLAGS_cpu_deterministic": 1})  # removed-flag
    nn.LayerNorm(2, 1e-5, False)  # moved-parameter
    nn.LayerNorm(2, 1e-5, weight_attr=False)
    F.embedding(x, w, None, True)  # moved-parameter
    fill = nn.initializer.TruncatedNormal(std=0.02)  # truncated-normal-bounds
    fill(x), nn.initializer.TruncatedNormal()
    P.vsplit(x, num_or_sections=2)  # removed-parameter
    P.norm(x, 2, [0, 1])  # matrix-norm
    P.norm(x, 2, 1), P.round(x), P.nonzero(x)
    x.dtype == P.base.core.VarDesc.VarType.FP32  # dtype-is-no-vartype

    def shadowed(static):
        static.ExecutionStrategy

    P.static.ExecutionStrategy  # irmatrix: ignore
    # irmatrix: ignore
    P.static.ExecutionStrategy
    "P.static.ExecutionStrategy"
"""

TYPES = """
    import paddle
    from paddle.inference import Config

    def walk(program, other, typed: paddle.static.Program):
        for op in program.global_block().ops:
            op.type  # operator-type
        program.desc  # program-desc
        other.desc, other.type
        typed.clone(for_test=True)  # program-clone-for-test
        [value.desc for value in typed.list_vars()]  # value-desc
        paddle.abs(paddle.static.data("x", [1])).op  # value-op
        paddle.to_tensor(1).clone(), typed.clone().random_seed
        with paddle.pir_utils.OldIrGuard():
            paddle.static.Program().desc

    class Runner:
        def __init__(self):
            self.config = Config()
        def prepare(self):
            self.config.enable_lite_engine()  # predictor-engine
            self.config.enable_memory_optim()

    class Base(paddle.nn.Layer):
        def cuda(self): pass

    class Net(Base):
        def __init__(self):
            self.modules = paddle.nn.LayerList()  # subclass-clash
            self.type = "small"
            self.blocks = paddle.nn.LayerList()

    class Norm(paddle.nn.LayerNorm):
        def __init__(self):
            super().__init__(2, 1e-5, False)  # moved-parameter
"""

GUARDS = """
    import sys
    import paddle
    from packaging.version import Version
    S = paddle.static
    IS_NEW = int(paddle.__version__.split(".")[0]) >= 3

    if paddle.__version__ < "3":
        S.ExecutionStrategy
    else:
        S.ExecutionStrategy  # execution-strategy
    if Version(paddle.__version__) >= Version("2.5.0"):
        S.ExecutionStrategy  # execution-strategy
    None if IS_NEW else S.ExecutionStrategy
    if hasattr(S, "ExecutionStrategy") and S.ExecutionStrategy:
        S.ExecutionStrategy
    if not paddle.framework.use_pir_api():
        S.Program().desc
    if old_paddle_version():
        S.ExecutionStrategy
    if sys.version_info >= (3, 9):
        S.ExecutionStrategy  # execution-strategy

    try:
        from paddle.base.dygraph import to_variable
    except ImportError:
        S.nn.data_norm  # removed-name
    try:
        from paddle import to_tensor
    except ImportError:
        S.nn.data_norm
    try:
        S.ExecutionStrategy  # execution-strategy
    except KeyError:
        pass

    def quietly(block):
        try:
            S.Program().global_block().var("x")  # block-var
        except Exception as error:
            print(error)
        try:
            return S.Program().desc
        except Exception:
            return str(block)
        try:
            paddle.set_flags({"FLAGS_cpu_deterministic": 1})
            from paddle.base.dygraph import to_variable
        except:
            pass

    def early():
        if paddle.__version__.startswith("3."):
            return None
        return S.ExecutionStrategy()
"""

DTYPES = """
    import numpy as np
    import paddle
    import paddle.nn.functional as F
    from shop.parts import weigh

    def masked(x, keep, epoch, dtype="float32"):
        y = F.sigmoid(x)
        y * (x > 0), y * (x > 0).astype(y.dtype), y * (epoch > 0)  # type-promotion
        y += paddle.arange(4)  # type-promotion
        y / paddle.to_tensor(np.array([x.shape[0]])), y * y.astype("float64")  # type-promotion
        y / (x > 0).sum(), y * paddle.arange(4)[0], y * paddle.to_tensor(2), y * 2, y * epoch
        paddle.ones([4], dtype) * keep  # type-promotion
        weigh(y, x > 0)
        return paddle.where(keep, y, y)

    def careful(flag):
        count = paddle.arange(4)
        if flag:
            count = count.astype("float32")
        paddle.ones([4]) * count
        other = paddle.arange(4)
        if other.dtype == paddle.float32:
            paddle.ones([4]) * other
        if paddle.__version__ < "3":
            paddle.ones([4]) * paddle.arange(4)

    def sizes(x):
        rows, _ = paddle.shape(x)  # shape-dtype
        ends = paddle.ones([4], "int32").cumsum()  # cumsum-dtype
        paddle.concat([ends, paddle.zeros([1], "int32")]), paddle.shape(x)[0] * x.sum()
        return paddle.minimum(rows, x.astype("int32"))

    class Net(paddle.nn.Layer):
        def __init__(self):
            self.linear = paddle.nn.Linear(2, 2)
        def forward(self, x):
            return self.linear(x) - x.unsqueeze(0).argmax(-1, keepdim=True)  # type-promotion
"""

CONVERTED = """
    import paddle
    from paddle.static import InputSpec

    def check(x):
        assert x.shape == [3, 2]  # to-static-shape-compare
        assert x.shape[1:] == [2]

    class Net(paddle.nn.Layer):
        def forward(self, x):
            check(x)
            return min(x.shape[0], 4), min(x.shape[1], 4)  # to-static-min-max
        def never_converted(self, x):
            return min(x.shape[0], 4)

    paddle.jit.save(Net(), "net", [InputSpec([None, 2])])

    @paddle.jit.to_static(full_graph=True)
    def choose(x: paddle.Tensor, flag):
        y = z = paddle.zeros([2])
        if x.sum() > 0:
            y = x > 1  # to-static-branch-dtypes
        if flag:
            z = x > 1
        x.register_hook(print)  # to-static-hook

    @paddle.jit.to_static
    def may_fall_back(x: paddle.Tensor):
        x.register_hook(print)
"""

SERVING = """
    import os
    import paddle

    def files(folder):
        return os.path.join(folder, "a.pdmodel"), folder + "/a.pdiparams"  # export-suffix

    def either(folder):
        return [folder + suffix for suffix in (".pdmodel", ".json", ".pdiparams")]

    def shipped():
        return "paddle2/a.pdmodel", "paddle2/a.pdiparams"

    def from_memory(graph):
        paddle.inference.Config().set_model_buffer(graph, 1, graph, 1)  # model-buffer

    def is_tensor(x):
        return isinstance(x, paddle.static.Variable)  # value-is-no-variable

    def is_any_tensor(x):
        return isinstance(x, paddle.static.Variable) or isinstance(x, paddle.pir.Value)
"""

PARTS = """
    import paddle
    from paddle import static as graphs
    from paddle.base.dygraph import to_variable  # to-variable
    from . import whole

    class Base(paddle.nn.Layer):
        pass

    def weigh(values, weights):
        return values * weights  # type-promotion
"""

WHOLE = """
    from shop import parts
    from .parts import *
    from .parts import Base, graphs as G, to_variable

    G.ExecutionStrategy  # execution-strategy
    parts.graphs.ExecutionStrategy  # execution-strategy
    graphs.ExecutionStrategy  # execution-strategy
    to_variable(1)

    class Net(Base):
        def __init__(self):
            self.modules = paddle.nn.LayerList()  # subclass-clash
"""

SOURCES = {
    "names.py": NAMES,
    "types.py": TYPES,
    "guards.py": GUARDS,
    "dtypes.py": DTYPES,
    "converted.py": CONVERTED,
    "serving.py": SERVING,
    "shop/parts.py": PARTS,
    "shop/whole.py": WHOLE,
}
GONE = "paddle.static.ExecutionStrategy()"
CELLS = [
    "!pip install a \\\n  b\nimport paddle",
    f"print('%d'\n      % 1)\n{GONE}",
    f"files = !echo don't (\nfor name in files:\n    %time {GONE}",
    f"%%bash\necho {GONE}",
    f"print 'two'\n{GONE}",
    f"%%time\ncd data\npaddle.ones?\n{GONE}",
]
SAVED = "# 模型\nimport paddle\nopen('ran', 'w')\npaddle.static.ExecutionStrategy\n"

pytestmark = pytest.mark.xdist_group("scan")


@pytest.fixture(scope="module")
def scanned(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("scan"))
    for name, source in SOURCES.items():
        project.write(name, source)
    cell = {"cell_type": "code", "source": ["%time 1\n", *SAVED.splitlines(True)[1:]]}
    project.write("包/crlf.py", b"\xef\xbb\xbf" + SAVED.replace("\n", "\r\n").encode())
    project.write("包/gbk.PY", SAVED.replace("# ", "# coding: gbk\n# ").encode("gbk"))
    project.write("包/book.ipynb", json.dumps({"cells": [cell]}, indent=1).encode())
    cells = [{"cell_type": "code", "source": source.splitlines(True)} for source in CELLS]
    project.write("cells.ipynb", json.dumps({"cells": cells}, indent=1).encode())
    project.write("merged.ipynb", "<<<<<<< HEAD\n{}")
    project.write("包/two.py", "x = 1\nprint 'two'")
    project.write("包/bytes.py", b"\xff\0")
    project.write("包/deep.py", "x = " + "1 + " * 5000 + "1")
    outcome = project.irmatrix("scan", *PADDLES, "--json", status=1)
    project.items, project.said = json.loads(outcome.out)["items"], outcome.err
    return project


def test_it_finds_the_marked_lines_and_no_others(scanned):
    wanted = []
    for name in SOURCES:
        for number, line in enumerate((scanned.root / name).read_text().splitlines(), 1):
            mark = re.search(r"  # ([a-z -]+)$", line)
            wanted += [(name, number, id) for id in mark[1].split()] if mark else []
    items = [item for item in scanned.items if item["file"] in SOURCES]
    assert sorted((item["file"], item["line"], item["id"]) for item in items) == sorted(wanted)
    assert {(item["kind"], item["evidence"]) for item in items} == {("suspect", "source")}
    assert all(item["cause"] for item in items)


def test_each_fault_of_a_line_has_its_own_span(scanned):
    items = [item for item in scanned.items if "层" in item["source"]]
    texts = [item["source"][item["column"] - 1 : item["end_column"] - 1] for item in items]
    assert texts == ["P.nonzero(x, True)", "P.nonzero(y, True)", "np.mat"]
    assert all(item["end_line"] == item["line"] for item in items)


def test_files_as_people_save_them(scanned):
    items = [item for item in scanned.items if item["file"].startswith("包/")]
    assert [(item["file"], item["line"], item["column"], item["end_column"]) for item in items] == [
        ("包/book.ipynb", 9, 1, 32),
        ("包/crlf.py", 4, 1, 32),
        ("包/gbk.PY", 5, 1, 32),
    ]
    for name in ("two.py:2", "bytes.py:1", "deep.py:1"):
        assert f"包/{name} is skipped" in scanned.said
    assert not list(scanned.root.rglob("ran"))


def test_no_cell_is_dropped_in_silence(scanned):
    lines = (scanned.root / "cells.ipynb").read_text().splitlines()
    items = [item for item in scanned.items if item["file"] == "cells.ipynb"]
    assert [item["column"] for item in items] == [1, 11, 1]
    assert all(GONE in lines[item["line"] - 1] for item in items)
    (line,) = re.findall(r"cells.ipynb:(\d+) is skipped, since its cell does not", scanned.said)
    assert "print 'two'" in lines[int(line) - 1]
    assert "merged.ipynb:1 is skipped" in scanned.said


def test_it_scans_only_what_is_named(scanned):
    shown = scanned.irmatrix("scan", ".", *PADDLES, cwd="包", status=1).out
    assert "\ncrlf.py:4: warning: Paddle 3.3.1 has no paddle.static.Execution" in shown
    assert shown.endswith("3 suspects; 3 files could not be read\n")
    clean = scanned.irmatrix("scan", "包/two.py", *PADDLES, "--json", status=0).out
    assert json.loads(clean)["items"] == []
    assert "no absent" in scanned.irmatrix("scan", "absent", *PADDLES, status=2).err
