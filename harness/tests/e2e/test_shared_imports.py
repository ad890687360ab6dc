"""Imports that files have in common are done once, unless that could change a verdict."""

import pytest
from project import NEW, OLD

# /proc is the one way to tell processes apart that is no hazard itself.
STAMP = "import os\nSTAMP = os.readlink('/proc/self')\n"
REPORT = "print('stamp', shop.STAMP)"


def write(project, package, check="pass", group="a", first=""):
    """Three files with a package of their own, and a view of them."""
    project.write(f"lib/{group}/shop/__init__.py", (STAMP + package).encode())
    project.write(f"rules/{group}.rules", f"path cases/{group}/* lib/{group}")
    files = [f"cases/{group}/test_{number}.py" for number in range(3)]
    for file in files:
        case = f"class T(unittest.TestCase):\n    def test_a(self): {check}; {REPORT}\n"
        project.write(file, f"import os, sys, unittest\n{first}\nimport shop\n{case}".encode())
    return project.only(*files)


def imports(project):
    """How many processes have imported the package."""
    logs = [project.log(cell).decode() for cell in project.cells() if cell.get("log")]
    return len({log.partition("stamp ")[2].split()[0] for log in logs if "stamp " in log})


def test_a_common_import_is_done_once_with_no_rule(project):
    effects = "import sys\nprint('hello')\nos.environ['SHOP'] = '1'\nsys.path.append('/nowhere')\n"
    check = "assert os.environ['SHOP'] == '1' and '/nowhere' in sys.path"
    untouched = "assert 'shop' not in sys.modules and 'SHOP' not in os.environ"
    groups = {}
    for loader in ("unittest", "pytest"):
        groups[loader] = write(project, effects, check, group=loader)
        project.cases(f"cases/{loader}/test_other.py", a=untouched)
        project.write(f"rules/by_{loader}.rules", f"loader cases/{loader}/* {loader}")
    project.run("--mode", "pir", status=0)
    for loader, group in groups.items():
        assert imports(group) == 1
        assert b"hello" in project.log(project.cell(file=f"cases/{loader}/test_1.py"))
    project.run("--mode", "pir", "--no-trace", status=0)
    assert [imports(group) for group in groups.values()] == [3, 3]


# Each is the package, a check in the case, and what the file does first.
SHARED = {
    "seeds": (
        "import random, numpy as np, paddle\nrandom.seed(1); np.random.seed(1); paddle.seed(1)",
        "x = shop.paddle.rand([1]); shop.paddle.seed(1); assert x == shop.paddle.rand([1]); "
        "assert (shop.np.random.randint(99), shop.random.randrange(99)) == (37, 17)",
        "",
    ),
    "patches": (
        "import paddle\npaddle.nn.functional.relu = abs",
        "assert relu is not abs and shop.paddle.nn.functional.relu is abs",
        "from paddle.nn.functional import relu",
    ),
    "static": (
        "import paddle\nX = paddle.to_tensor(2)\npaddle.enable_static()",
        "assert not shop.paddle.in_dynamic_mode()",
        "",
    ),
    "late_flag": (
        "os.environ['FLAGS_check_nan_inf'] = '1'\nimport paddle",
        "assert not any(paddle.get_flags('FLAGS_check_nan_inf').values())",
        "import paddle",
    ),
    "order": (
        "SEEN = os.environ['SHOP']",
        "assert shop.SEEN == 'set'",
        "import settings",
    ),
    "variable": (
        "SEEN = os.environ['SHOP']",
        "assert shop.SEEN == 'on'",
        "os.environ['SHOP'] = 'on'",
    ),
}
NOT_SHARED = {
    "starts a thread": (
        "import threading, time\nT = threading.Thread(target=time.sleep, "
        "args=[99], daemon=True)\nT.start()",
        "assert shop.T.is_alive()",
    ),
    "starts a process": (
        "import atexit, subprocess\nP = subprocess.Popen(['sleep', '99'])\n"
        "atexit.register(P.wait); atexit.register(P.kill)",
        "shop.P.kill(); assert shop.P.wait() == -9",
    ),
    "makes shared memory": (
        "import multiprocessing\nSTOP = multiprocessing.Event()",
        "assert not shop.STOP.is_set(); shop.STOP.set()",
    ),
    "keeps a file open": ("F = open(__file__)", "assert shop.F.read()"),
    "asks for its process id": ("PID = os.getpid()", "assert shop.PID == os.getpid()"),
    "reads sys.argv": ("import sys\nME = sys.argv[0]", "assert shop.ME == __file__"),
    "reads TMPDIR": ("T = os.getenv('TMPDIR')", "assert shop.T == os.getenv('TMPDIR')"),
    "writes": ("open(__file__ + '.log', 'w').close()", "pass"),
}


def test_what_a_fork_keeps_is_shared_and_the_rest_is_not(project):
    shared = [write(project, *SHARED[name][:2], name, SHARED[name][2]) for name in SHARED]
    project.write("lib/order/settings.py", "import os\nos.environ['SHOP'] = 'set'")
    apart = [write(project, *NOT_SHARED[one], name) for one, name in zip(NOT_SHARED, "abcdefgh")]
    told = project.run("--mode", "pir", "-v", status=0).err
    assert dict(zip(SHARED, map(imports, shared))) == dict.fromkeys(SHARED, 1), told
    for hazard, group in zip(NOT_SHARED, apart):
        assert f"shop is not shared, because it {hazard}" in told
        assert imports(group) == 3, hazard


def test_a_flag_that_a_shared_module_sets_first_takes_effect(project):
    package = "os.environ['FLAGS_check_nan_inf'] = '1'\nimport paddle"
    write(project, package, "assert all(shop.paddle.get_flags('FLAGS_check_nan_inf').values())")
    (project.root / "cases/a/test_2.py").unlink()
    project.run("--mode", "pir", status=0)


@pytest.mark.parametrize(
    ("package", "verdict"), [("raise KeyError", "error"), ("import time; time.sleep(9)", "timeout")]
)
def test_a_module_that_fails_does_so_in_each_file(project, package, verdict):
    write(project, package)
    project.run("--mode", "pir", "--timeout", "0.5", status=1)
    assert [cell["verdict"] for cell in project.cells()] == [verdict] * 3


def test_a_file_that_sets_something_first_imports_for_itself(project):
    write(project, "import config\nSEEN = os.getenv('SHOP'), config.X, os.getcwd()")
    project.write("lib/a/config.py", "X = 0")
    project.write("lib/a/prepare.py", "import os\nos.environ['SHOP'] = 'on'")
    project.write("vendor/shop.py", "SEEN = 'vendored'")
    firsts = {
        "variable": ("os.environ['SHOP'] = 'on'", "shop.SEEN[0] == 'on'"),
        "helper": ("import prepare", "shop.SEEN[0] == 'on'"),
        "attribute": ("import config\nconfig.X = 1", "shop.SEEN[1] == 1"),
        "path": ("sys.path.insert(0, '../../vendor')", "shop.SEEN == 'vendored'"),
        "z/folder": ("", "shop.SEEN[2] == os.getcwd()"),
    }
    for name, (first, check) in firsts.items():
        folder, _, stem = name.rpartition("/")
        project.cases(
            f"cases/a/{folder}/test_{stem}.py", f"{first}\nimport shop", a=f"assert {check}"
        )
    project.run("--mode", "pir", status=0)
    assert len(project.cells()) == 3 + len(firsts)


def test_pytest_starts_once_and_each_file_keeps_its_own_folders(project):
    conftest = """
        import os, pytest
        def pytest_configure(config): os.environ["SHOP"] = "configured"
        @pytest.fixture
        def folders(tmp_path, cache): return tmp_path, cache.mkdir("kept")
    """
    project.write("conftest.py", conftest)
    project.write(
        "shop.py", STAMP + "import warnings\nSEEN = os.environ['SHOP']\nwarnings.warn('old')"
    )
    case = f"""
        import os, shop
        def test_a(folders):
            assert shop.SEEN == "configured"
            assert all(one.is_relative_to(os.environ["TMPDIR"]) for one in folders)
            {REPORT}
    """
    for folder in "abc":
        project.write(f"cases/{folder}/test_it.py", case)
    project.run("--mode", "pir", status=0)
    assert imports(project) == 1
    project.run("--mode", "pir", "--pytest-args", "-W error:old", status=1)
    assert set(project.verdicts("file").values()) == {"error"}


def test_tries_that_must_be_independent_share_no_random_numbers(project):
    package = "import numpy, paddle, random\nOWN = random.Random(); numpy.random.rand()"
    draws = "shop.OWN.random(), shop.random.random(), shop.numpy.random.rand(), "
    draws += "shop.paddle.rand([1], 'float64').item()"
    write(project, package, f"print({draws}, file=open(__file__ + '.drawn', 'a'))")
    project.run("--mode", "pir", "--repeat", "3", status=0)
    rows = [path.read_text().split() for path in project.root.glob("cases/a/*.drawn")]
    assert [len(set(numbers)) for numbers in rows] == [12] * 3
    assert len({number for numbers in rows for number in numbers}) == 3 * 12 - 2


def test_a_file_that_never_imports_paddle_runs_without_it(project):
    project.write("cases/helper.py", "import json")
    project.cases(
        "cases/test_a.py",
        "import helper",
        a="assert 'libpad' not in open('/proc/self/maps').read()",
    )
    project.cases("cases/test_b.py", b="assert __import__('pad' + 'dle').framework.use_pir_api()")
    project.run("--mode", "pir", status=0)


def test_values_are_compared_as_without_sharing(project):
    is_pir = "paddle.get_flags('FLAGS_enable_pir_api')['FLAGS_enable_pir_api']"
    check = f"shop.read(paddle.to_tensor(float({is_pir} and '_0.py' in __file__)))"
    packages = {
        "shared": "def read(x): return x.numpy()",
        "keeps_numpy": "read = paddle.Tensor.numpy",
        "keeps_seed": "from paddle import seed as fix\nread = lambda x: x.numpy()",
    }
    groups = {
        name: write(project, f"import paddle\n{package}", check, name, "import paddle")
        for name, package in packages.items()
    }
    project.run("--mode", "legacy,pir", "--compare-values", status=1)
    for name, group in groups.items():
        found = {one["file"][-4]: one["values"] for one in group.cells() if one["mode"] == "pir"}
        assert found == {"0": "differ", "1": "agree", "2": "agree"}, name
        assert imports(group) == 2, name


def test_a_difference_inside_a_shared_module_gets_its_line_and_cause(project):
    package = "from paddle import round\ndef price(x):\n    return round(x) * 2\n"
    check = "shop.price(paddle.to_tensor([0.5 * ('_0.py' in __file__)])).numpy()"
    write(project, package, check, first="import paddle")
    project.run("--paddle", f"{OLD},{NEW}", "--mode", "default", "--compare-values", status=1)
    cell = project.cell(verdict="fail")
    assert (cell["site"]["file"], cell["site"]["line"]) == ("lib/a/shop/__init__.py", 5)
    assert cell["cause"]["id"] == "round-half"
    assert imports(project) == 2
