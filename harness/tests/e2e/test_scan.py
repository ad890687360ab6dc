"""`scan`. In these sources, each line that must be found ends with the id of its cause."""

import json
import re

from project import NEW, OLD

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
    isinstance(static.data("x", [1]), P.common_ops_import.Variable)  # value-is-no-variable
    P.set_flags({"FLAGS_check_nan_inf": 1, "FLAGS_cpu_deterministic": 1})  # removed-flag
    nn.LayerNorm(2, 1e-5, False)  # moved-parameter
    nn.LayerNorm(2, 1e-5, weight_attr=False)
    F.embedding(x, w, None, True)  # moved-parameter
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

    def early():
        if paddle.__version__.startswith("3."):
            return None
        return S.ExecutionStrategy()
"""


def scan(project, *paths, status=1):
    outcome = project.irmatrix("scan", *paths, *PADDLES, "--json", status=status)
    return json.loads(outcome.out)["items"], outcome.err


def test_it_finds_the_marked_lines_and_no_others(project):
    wanted = set()
    for name, source in {"names.py": NAMES, "types.py": TYPES, "guards.py": GUARDS}.items():
        for number, line in enumerate(project.write(name, source).read_text().splitlines(), 1):
            wanted |= {(name, number, id) for id in re.findall(r"  # ([a-z-]+)$", line)}
    items, _ = scan(project)
    assert {(item["file"], item["line"], item["id"]) for item in items} == wanted
    assert {item["kind"] for item in items} == {"suspect"} and all(item["cause"] for item in items)


def test_files_as_people_save_them(project):
    source = "# 模型\nimport paddle\nopen('ran', 'w')\npaddle.static.ExecutionStrategy\n"
    cell = {"cell_type": "code", "source": ["%time 1\n", *source.splitlines(True)[1:]]}
    project.write("包/crlf.py", b"\xef\xbb\xbf" + source.replace("\n", "\r\n").encode())
    project.write("包/gbk.PY", source.replace("# ", "# coding: gbk\n# ").encode("gbk"))
    project.write("包/book.ipynb", json.dumps({"cells": [cell]}, indent=1).encode())
    project.write("包/two.py", "x = 1\nprint 'two'")
    project.write("包/bytes.py", b"\xff\0")
    project.write("包/deep.py", "x = " + "1 + " * 5000 + "1")
    items, said = scan(project, "包")
    assert [(item["file"][2:], item["line"]) for item in items] == [
        ("book.ipynb", 9),
        ("crlf.py", 4),
        ("gbk.PY", 5),
    ]
    assert all(f"包/{name} is skipped" in said for name in ("two.py:2", "bytes.py:1", "deep.py:1"))
    assert not list(project.root.rglob("ran"))
    shown = project.irmatrix("scan", "crlf.py", *PADDLES, cwd="包", status=1).out
    assert shown.startswith("crlf.py:4: warning: Paddle 3.3.1 has no paddle.static.Execution")
    assert scan(project, "包/two.py", status=0)[0] == []
    assert "no absent" in project.irmatrix("scan", "absent", *PADDLES, status=2).err
