"""Imports that files have in common are done once, unless that could change a verdict."""

import pytest
from project import NEW, OLD

# /proc is the one way to tell processes apart that is no hazard itself.
STAMP = "import os\nSTAMP = os.readlink('/proc/self')\n"
REPORT = "print('stamp', shop.STAMP)"


def write(project, package, check="pass", group="a"):
    """Three files with a package of their own, and a view of them. A run shares four groups."""
    project.write(f"lib/{group}/shop/__init__.py", (STAMP + package).encode())
    project.write(f"rules/{group}.rules", f"path cases/{group}/* lib/{group}")
    files = [f"cases/{group}/test_{number}.py" for number in range(3)]
    for file in files:
        project.cases(file, "import shop", a=f"{check}; {REPORT}")
    return project.only(*files)


def imports(project):
    """How many processes have imported the package."""
    logs = [project.log(cell).decode() for cell in project.cells() if cell.get("log")]
    return len({log.partition("stamp ")[2].split()[0] for log in logs if "stamp " in log})


def test_a_common_import_is_done_once_with_no_rule(project):
    effects = (
        "import sys, warnings\nprint('hello')\nos.environ['SHOP'] = '1'\n"
        "sys.path.append('/nowhere')\n"
    )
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


HAZARDS = {
    "starts a thread": (
        "import threading, time\nT = threading.Thread(target=time.sleep, "
        "args=[99], daemon=True)\nT.start()",
        "assert shop.T.is_alive()",
    ),
    "runs or builds ops": ("import paddle\nX = paddle.ones([9, 9]) * 2", "pass"),
    "changes Paddle's mode": (
        "import paddle\npaddle.enable_static()",
        "assert not paddle.in_dynamic_mode()",
    ),
    "seeds or draws random numbers": (
        "import numpy as np\nnp.random.seed(1)",
        "assert shop.np.random.randint(99) == 37",
    ),
    "keeps a file open": ("F = open(__file__)", "assert shop.F.read()"),
    "asks for its process id": ("PID = os.getpid()", "assert shop.PID == os.getpid()"),
    "reads sys.argv": ("import sys\nME = sys.argv[0]", "assert shop.ME == __file__"),
    "reads TMPDIR": ("T = os.getenv('TMPDIR')", "assert shop.T == os.getenv('TMPDIR')"),
    "sets one of Paddle's variables": (
        "os.environ['FLAGS_check_nan_inf'] = '1'\nimport paddle",
        "assert all(shop.paddle.get_flags('FLAGS_check_nan_inf').values())",
    ),
}


@pytest.mark.parametrize("first", range(0, len(HAZARDS), 3))
def test_a_module_that_a_fork_would_spoil_is_not_shared(project, first):
    hazards = list(HAZARDS)[first : first + 3]
    groups = [write(project, *HAZARDS[one], group=name) for one, name in zip(hazards, "abc")]
    for path in project.root.glob("cases/*/*.py"):
        path.write_text("import shop\n" + path.read_text())
    told = project.run("--mode", "pir", "-v", status=0).err
    for hazard, group in zip(hazards, groups):
        assert f"shop is imported by each file, because it {hazard}" in told
        assert imports(group) == 3, hazard


def test_a_module_that_fails_does_so_in_each_file(project):
    write(project, "raise KeyError('closed')")
    project.run("--mode", "pir", status=1)
    assert [cell["message"].partition("\n")[0] for cell in project.cells()] == [
        "KeyError: 'closed'"
    ] * 3


def test_a_file_that_sets_something_first_imports_for_itself(project):
    write(
        project,
        "import paddle, config\nSEEN = os.getenv('SHOP'), "
        "config.X, paddle.get_default_dtype(), os.getcwd()",
    )
    project.write("lib/a/config.py", "X = 0")
    project.write("lib/a/prepare.py", "import os\nos.environ['SHOP'] = 'on'")
    project.write("vendor/shop.py", "SEEN = 'vendored'")
    firsts = {
        "variable": ("os.environ['SHOP'] = 'on'", "shop.SEEN[0] == 'on'"),
        "helper": ("import prepare", "shop.SEEN[0] == 'on'"),
        "attribute": ("import config\nconfig.X = 1", "shop.SEEN[1] == 1"),
        "dtype": ("paddle.set_default_dtype('float64')", "shop.SEEN[2] == 'float64'"),
        "path": ("sys.path.insert(0, '../../vendor')", "shop.SEEN == 'vendored'"),
        "z/folder": ("", "shop.SEEN[3] == os.getcwd()"),
    }
    for name, (first, check) in firsts.items():
        folder, _, stem = name.rpartition("/")
        project.cases(
            f"cases/a/{folder}/test_{stem}.py", f"{first}\nimport shop", a=f"assert {check}"
        )
    project.run("--mode", "pir", status=0)
    assert len(project.cells()) == 3 + len(firsts) and imports(project) == 1


def test_a_warning_at_import_is_still_an_error_where_pytest_makes_it_one(project):
    write(project, "import warnings\nwarnings.warn('old', DeprecationWarning)")
    project.write("pytest.ini", "[pytest]")
    options = ["--mode", "pir"]
    project.run(*options, status=0)
    assert imports(project) == 1
    project.run(*options, "--pytest-args", "-W error:old", status=1)
    assert set(project.verdicts("file").values()) == {"error"}


def test_values_are_compared_as_without_sharing(project):
    is_pir = "paddle.get_flags('FLAGS_enable_pir_api')['FLAGS_enable_pir_api']"
    check = f"shop.read(paddle.to_tensor(float({is_pir} and '_0.py' in __file__)))"
    packages = {
        "shared": "def read(x): return x.numpy()",
        "keeps_numpy": "read = paddle.Tensor.numpy",
        "keeps_seed": "from paddle import seed as fix\nread = lambda x: x.numpy()",
    }
    groups = {
        name: write(project, f"import paddle\n{package}", check, group=name)
        for name, package in packages.items()
    }
    project.run("--mode", "legacy,pir", "--compare-values", status=1)
    for name, group in groups.items():
        found = {one["file"][-4]: one["values"] for one in group.cells() if one["mode"] == "pir"}
        assert found == {"0": "differ", "1": "agree", "2": "agree"}, name
        assert imports(group) == (2 if name == "shared" else 6), name


def test_a_difference_inside_a_shared_module_gets_its_line_and_cause(project):
    package = "from paddle import round\ndef price(x):\n    return round(x) * 2\n"
    write(project, package, "shop.price(paddle.to_tensor([0.5 * ('_0.py' in __file__)])).numpy()")
    project.run("--paddle", f"{OLD},{NEW}", "--mode", "default", "--compare-values", status=1)
    cell = project.cell(verdict="fail")
    assert (cell["site"]["file"], cell["site"]["line"]) == ("lib/a/shop/__init__.py", 5)
    assert cell["cause"]["id"] == "round-half"
    assert imports(project) == 2
