"""Imports that files have in common are done once, unless that could change a verdict."""

import pytest
from project import NEW, OLD, python_with

# /proc is the one way to tell processes apart that is no hazard itself.
STAMP = "import os\nSTAMP = os.readlink('/proc/self')\n"
REPORT = "print('stamp', shop.STAMP)"


def write(project, package, check="pass", header="import shop", count=3):
    project.write("lib/shop/__init__.py", (STAMP + package).encode())
    project.write("rules/a.rules", "path * lib\n")
    for number in range(count):
        project.cases(f"cases/test_{number}.py", header, a=f"{check}; {REPORT}")


def imports(project):
    """How many processes have imported the package."""
    logs = [project.log(cell).decode() for cell in project.cells() if cell.get("log")]
    return len({log.partition("stamp ")[2].split()[0] for log in logs if "stamp " in log})


@pytest.mark.parametrize("loader", ["unittest", "pytest"])
def test_a_common_import_is_done_once_with_no_rule(project, loader):
    effects = (
        "import sys, warnings\nprint('hello')\nos.environ['SHOP'] = '1'\n"
        "sys.path.append('/nowhere')\n"
    )
    write(project, effects, "assert os.environ['SHOP'] == '1' and '/nowhere' in sys.path")
    project.cases(
        "cases/test_other.py", a="assert 'shop' not in sys.modules and 'SHOP' not in os.environ"
    )
    project.write("rules/b.rules", f"loader * {loader}")
    options = ["--mode", "pir", "--python", python_with(NEW, "pytest")]
    project.run(*options, status=0)
    assert imports(project) == 1
    assert b"hello" in project.log(project.cell(file="cases/test_1.py"))
    project.run(*options, "--no-trace", status=0)
    assert imports(project) == 3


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


@pytest.mark.parametrize("hazard", HAZARDS)
def test_a_module_that_a_fork_would_spoil_is_not_shared(project, hazard):
    write(project, *HAZARDS[hazard])
    for path in project.root.glob("cases/*.py"):
        path.write_text("import shop\n" + path.read_text())
    assert (
        f"shop is imported by each file, because it {hazard}"
        in project.run("--mode", "pir", "-v", status=0).err
    )
    assert imports(project) == 3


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
    project.write("lib/config.py", "X = 0")
    project.write("lib/prepare.py", "import os\nos.environ['SHOP'] = 'on'")
    project.write("vendor/shop.py", "SEEN = 'vendored'")
    firsts = {
        "variable": ("os.environ['SHOP'] = 'on'", "shop.SEEN[0] == 'on'"),
        "helper": ("import prepare", "shop.SEEN[0] == 'on'"),
        "attribute": ("import config\nconfig.X = 1", "shop.SEEN[1] == 1"),
        "dtype": ("paddle.set_default_dtype('float64')", "shop.SEEN[2] == 'float64'"),
        "path": ("sys.path.insert(0, '../vendor')", "shop.SEEN == 'vendored'"),
        "z/folder": ("", "shop.SEEN[3] == os.getcwd()"),
    }
    for name, (first, check) in firsts.items():
        folder, _, stem = name.rpartition("/")
        project.cases(
            f"cases/{folder}/test_{stem}.py", f"{first}\nimport shop", a=f"assert {check}"
        )
    project.run("--mode", "pir", status=0)
    assert len(project.cells()) == 3 + len(firsts) and imports(project) == 1


def test_a_warning_at_import_is_still_an_error_where_pytest_makes_it_one(project):
    write(project, "import warnings\nwarnings.warn('old', DeprecationWarning)")
    project.write("pytest.ini", "[pytest]")
    options = ["--mode", "pir", "--python", python_with(NEW, "pytest")]
    project.run(*options, status=0)
    assert imports(project) == 1
    project.run(*options, "--pytest-args", "-W error:old", status=1)
    assert set(project.verdicts("file").values()) == {"error"}


@pytest.mark.parametrize(
    "package, shared",
    [
        ("def read(x): return x.numpy()", True),
        ("read = paddle.Tensor.numpy", False),
        ("from paddle import seed as fix\nread = lambda x: x.numpy()", False),
    ],
)
def test_values_are_compared_as_without_sharing(project, package, shared):
    is_pir = "paddle.get_flags('FLAGS_enable_pir_api')['FLAGS_enable_pir_api']"
    value = f"paddle.to_tensor(float({is_pir} and '_0.py' in __file__))"
    write(project, f"import paddle\n{package}", f"shop.read({value})")
    project.run("--mode", "legacy,pir", "--compare-values", status=1)
    found = {one["file"][-4]: one["values"] for one in project.cells() if one["mode"] == "pir"}
    assert found == {"0": "differ", "1": "agree", "2": "agree"}
    assert imports(project) == (2 if shared else 6)


def test_a_difference_inside_a_shared_module_gets_its_line_and_cause(project):
    package = "from paddle import round\ndef price(x):\n    return round(x) * 2\n"
    write(project, package, "shop.price(paddle.to_tensor([0.5 * ('_0.py' in __file__)])).numpy()")
    project.run("--paddle", f"{OLD},{NEW}", "--mode", "default", "--compare-values", status=1)
    cell = project.cell(verdict="fail")
    assert (cell["site"]["file"], cell["site"]["line"]) == ("lib/shop/__init__.py", 5)
    assert cell["cause"]["id"] == "round-half"
    assert imports(project) == 2
