"""irmatrix against CTest and pytest-xdist, on our cases and on a sample of Paddle's own tests.

UPSTREAM is a Paddle 2.6.2 checkout, and SAMPLE a table whose first column names its test files.
"""

import ast
import json
import os
import sys
import sysconfig
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from project import CHECKOUT, NEW, OLD, paddle_python, read_cells
from timing import timed, timed_run

CORES = len(os.sched_getaffinity(0))
IR_FLAGS = ("pir_api", "pir_in_executor", "pir_with_pt_in_dy2st")
VARIABLES = {
    "legacy": {f"FLAGS_enable_{flag}": "0" for flag in IR_FLAGS},
    "pir": {f"FLAGS_enable_{flag}": "1" for flag in IR_FLAGS},
    "ast": {"ENABLE_FALL_BACK": "False"},
    "sot": {"ENABLE_FALL_BACK": "True", "MIN_GRAPH_SIZE": "0"},
    "sot_mgs10": {"ENABLE_FALL_BACK": "True", "MIN_GRAPH_SIZE": "10"},
    None: {},
}
CONVERSION = {"SOT_LOG_LEVEL": "0", "COST_MODEL": "False", "MIN_GRAPH_SIZE": "0"}
BY_FOLDER = {
    "sot": {**CONVERSION, "STRICT_MODE": "True"},
    "dygraph_to_static": {**CONVERSION, "STRICT_MODE": "False"},
}


@dataclass
class Entry:
    """One file in one column, as the other runners get it."""

    file: Path
    column: str
    variables: dict
    cases: list = field(default_factory=list)
    static: bool = False


def time_irmatrix(root, arguments, out):
    return [timed_run(root, *arguments, "--out", out) for _ in range(2)]


def time_ctest(entries, python, paths, folder):
    script = []
    for index, entry in enumerate(entries):
        order = folder / f"{index}.json"
        order.write_text(
            json.dumps({"module": entry.file.stem, "cases": entry.cases, "static": entry.static})
        )
        runner = Path(__file__).with_name("plain_runner.py")
        variables = ";".join(f"{name}={value}" for name, value in entry.variables.items())
        script += [
            f'add_test(t{index} "{python}" "{runner}" "{order}")',
            f'set_tests_properties(t{index} PROPERTIES WORKING_DIRECTORY "{entry.file.parent}"',
            f'ENVIRONMENT "{variables}")',
        ]
    (folder / "CTestTestfile.cmake").write_text("\n".join(script))
    seconds = timed(["ctest", f"-j{CORES}"], folder, PYTHONPATH=paths)
    return seconds, [json.loads(path.read_text()) for path in folder.glob("*.json.out")]


def time_xdist(entries, python, paths, folder):
    """One run for each column. xdist is put beside the interpreter's packages, not among them."""
    (folder / "xdist").mkdir()
    for pattern in ("xdist", "pytest_xdist-*", "execnet"):  # from this interpreter, so offline
        (installed,) = Path(sysconfig.get_path("purelib")).glob(pattern)
        (folder / "xdist" / installed.name).symlink_to(installed)
    seconds = 0
    for column in {entry.column for entry in entries}:
        mine = [entry for entry in entries if entry.column == column]
        ids = [
            f"{entry.file}{case}"
            for entry in mine
            for case in [f"::{name.replace('.', '::')}" for name in entry.cases] or [""]
        ]
        command = [python, "-m", "pytest", "-q", "-p", "no:cacheprovider", f"-n{CORES}"]
        command += ["--dist", "loadfile", "--continue-on-collection-errors", *ids]
        variables = min((entry.variables for entry in mine), key=len)
        seconds += timed(command, folder, PYTHONPATH=f"{paths}:{folder}/xdist", **variables)
    return seconds


def compare(title, first, again, cells, entries, python, paths, folder):
    ctest, measured = time_ctest(entries, python, paths, folder)
    xdist = time_xdist(entries, python, paths, folder)
    assert len(measured) == len(entries), "a file did not finish under CTest"
    work = sum(each["work"] for each in measured)
    limit = work / CORES + min(each["import"] for each in measured)
    red = sum(cell["verdict"] in ("fail", "error", "xfail") for cell in cells)
    print(f"{title}: {len(entries)} files x columns, {CORES} cores")
    print(f"  stock unittest ran {sum(each['ran'] for each in measured)} cases", end=" ")
    print(f"with {sum(each['red'] for each in measured)} failures;", end=" ")
    print(f"irmatrix has {len(cells)} rows with {red}")
    print(f"  limit         {limit:6.1f} s  own work {work:.1f} s / {CORES} + one import")
    print(f"  irmatrix      {again:6.1f} s  {again / limit:.2f} x the limit", end=" ")
    print(f"({first:.1f} s without recorded times)")
    print(f"  ctest         {ctest:6.1f} s  irmatrix is {ctest / again:.2f} x as fast")
    print(f"  pytest-xdist  {xdist:6.1f} s  irmatrix is {xdist / again:.2f} x as fast", flush=True)


def our_cases(folder):
    files = sorted(CHECKOUT.glob("cases/*/test_*.py"))
    times = time_irmatrix(CHECKOUT, files, folder / "out")
    # The others get the cells that ran here, so that all three do the same work.
    cells = [
        c for c in read_cells(folder / "out") if c["verdict"] not in ("disabled", "unsupported")
    ]
    cells = [
        cell for cell in cells if cell["verdict"] != "xfail" or "was killed" not in cell["message"]
    ]
    columns = defaultdict(list)
    for cell in cells:
        columns[cell["file"], cell["mode"], cell["to_static"]].append(cell["case"])
    entries = [
        Entry(
            CHECKOUT / file,
            f"{mode} {kind}",
            {**VARIABLES[mode], **VARIABLES[kind], "IRMATRIX_MODE": mode},
            cases,
        )
        for (file, mode, kind), cases in columns.items()
    ]
    paths = f"{CHECKOUT}/harness/driver:{CHECKOUT}/cases/support"
    compare("Our cases", *times, cells, entries, paddle_python(NEW), paths, folder)


def upstream_sample(folder, root, sample):
    names = [line.split("\t")[0] for line in sample.read_text().splitlines()]
    files = [root / name for name in names if name.endswith(".py")]
    source = ast.parse((root / "tools/static_mode_white_list.py").read_text())
    static = {node.value for node in ast.walk(source) if isinstance(node, ast.Constant)}
    entries = [
        Entry(file, "default", BY_FOLDER.get(file.parent.name, {}), static=file.stem in static)
        for file in files
    ]
    rules = [
        "path * test test/legacy_test",
        "static @tools/static_mode_white_list.py:STATIC_MODE_TESTING_LIST",
    ]
    for name, variables in BY_FOLDER.items():
        rules.append(f"env test/{name}/* " + " ".join(map("=".join, variables.items())))
    (folder / "a.rules").write_text("\n".join(rules))
    arguments = [*files, "--rules", folder / "a.rules", "--mode", "default", "--paddle", OLD]
    times = time_irmatrix(root, arguments, folder / "out")
    paths = f"{root}/test:{root}/test/legacy_test"
    compare(
        "Paddle's tests",
        *times,
        read_cells(folder / "out"),
        entries,
        paddle_python(OLD),
        paths,
        folder,
    )


if os.environ.get("UPSTREAM"):
    with tempfile.TemporaryDirectory() as scratch:
        given = (Path(os.environ[name]).resolve() for name in ("UPSTREAM", "SAMPLE"))
        upstream_sample(Path(scratch), *given)
with tempfile.TemporaryDirectory() as scratch:
    our_cases(Path(scratch))
