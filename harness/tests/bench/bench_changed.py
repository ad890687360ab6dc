"""`run --changed`: what tracing costs, and a run with nothing changed.

UPSTREAM and SAMPLE are as in bench_runners.py. RELEASED is the program of an earlier release, to
hold the sample against.
"""

import os
import tempfile

from paddle_sample import COLUMN, copy_green_files
from project import IRMATRIX, Project
from timing import timed_run


def nothing_changed(project):
    for number in range(2000):
        project.cases(
            f"cases/d{number // 100}/test_{number}.py", a="paddle.ones([2]).sum()", b="pass"
        )
    full = timed_run(project.root, "--mode", "pir")
    seconds = min(timed_run(project.root, "--mode", "pir", "--changed") for _ in range(3))
    assert all(cell["reused"] for cell in project.cells()) and len(project.cells()) == 4000
    size = (project.reports / "store.sqlite").stat().st_size / 1e6
    print(
        f"changed: 2,000 files, nothing changed: {seconds:.2f} s, "
        f"{seconds / full:.4f} of a full run; the store has {size:.0f} MB",
        flush=True,
    )


def tracing_cost(project, options):
    kinds = {"traced": ([], IRMATRIX), "not traced": (["--no-trace"], IRMATRIX)}
    if os.environ.get("RELEASED"):
        kinds["the earlier release"] = (["--out", "released"], os.environ["RELEASED"])
    times = {name: [] for name in kinds}
    for name in [*kinds] * 3:
        times[name].append(
            timed_run(project.root, *options, *kinds[name][0], program=kinds[name][1])
        )
    traced = min(times.pop("traced"))
    for name, seconds in times.items():
        print(
            f"changed: Paddle's sample takes {traced:.1f} s, "
            f"{traced / min(seconds):.3f} times as long as {name}",
            flush=True,
        )


if os.environ.get("UPSTREAM"):
    with tempfile.TemporaryDirectory() as folder:
        project = Project(folder)
        tracing_cost(project, [*copy_green_files(project), *COLUMN])
with tempfile.TemporaryDirectory() as folder:
    nothing_changed(Project(folder))
