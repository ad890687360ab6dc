"""`run --changed`: what tracing costs, a run with nothing changed, and Paddle's real commits.

UPSTREAM and SAMPLE are as in bench_runners.py. With COMMITS, a git folder that has Paddle's
history, its last Python-only commits before 2.6.2 are taken back, one at a time. RELEASED is the
program of an earlier release, to hold the sample against.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from project import IRMATRIX, OLD, Project, environment, paddle_python

RELEASE_COMMIT = "8ce0de584c57"
REPLAYED = int(os.environ.get("REPLAYED") or 100)


def timed(project, *arguments, program=IRMATRIX, **variables):
    start = time.perf_counter()
    subprocess.run(
        [program, "run", *arguments],
        cwd=project.root,
        env=environment(**variables),
        capture_output=True,
    )
    return time.perf_counter() - start


def nothing_changed(project):
    for number in range(2000):
        project.cases(
            f"cases/d{number // 100}/test_{number}.py", a="paddle.ones([2]).sum()", b="pass"
        )
    full = timed(project, "--mode", "pir")
    seconds = min(timed(project, "--mode", "pir", "--changed") for _ in range(3))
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
        times[name].append(timed(project, *options, *kinds[name][0], program=kinds[name][1]))
    traced = min(times.pop("traced"))
    for name, seconds in times.items():
        print(
            f"changed: Paddle's sample takes {traced:.1f} s, "
            f"{traced / min(seconds):.3f} times as long as {name}",
            flush=True,
        )


def git(*arguments):
    return subprocess.run(
        ["git", "--git-dir", os.environ["COMMITS"], *arguments], capture_output=True
    ).stdout


def python_only_commits():
    for commit in git("rev-list", "--no-merges", "-n2000", RELEASE_COMMIT).decode().split():
        names = (
            git("diff-tree", "--no-commit-id", "--name-only", "-r", commit).decode().splitlines()
        )
        if names and all(
            name.endswith(".py") and name.startswith(("python/paddle/", "test/")) for name in names
        ):
            yield git("show", "--format=", commit)


def replay(project, options):
    """The wheel's Python is copied to python/paddle, where the commits expect it."""
    (installed,) = paddle_python(OLD).parents[1].glob("lib/*/site-packages/paddle")
    shutil.copytree(installed, project.root / "python/paddle")
    variables = {"PYTHONPATH": str(project.root / "python")}
    full = min(timed(project, *options, **variables) for _ in range(2))
    store = (project.reports / "store.sqlite").read_bytes()
    seconds, refused = [], 0
    for patch in python_only_commits():
        if subprocess.run(
            ["git", "apply", "-R"], input=patch, cwd=project.root, capture_output=True
        ).returncode:
            refused += 1
            continue
        seconds.append(timed(project, *options, "--changed", **variables))
        subprocess.run(
            ["git", "apply"], input=patch, cwd=project.root, capture_output=True, check=True
        )
        (project.reports / "store.sqlite").write_bytes(store)
        if len(seconds) == REPLAYED:
            break
    median, mean = statistics.median(seconds), statistics.mean(seconds)
    print(
        f"changed: {len(seconds)} commits of Paddle ({refused} more did not apply), "
        f"against a full run of {full:.1f} s:"
    )
    print(
        f"  the median run is {full / median:.1f} times as fast, "
        f"and the mean run {full / mean:.2f} times",
        flush=True,
    )


if os.environ.get("UPSTREAM"):
    with tempfile.TemporaryDirectory() as folder:
        project = Project(folder)
        for part in ("test", "tools"):
            shutil.copytree(Path(os.environ["UPSTREAM"], part), project.root / part, symlinks=True)
        sample = Path(os.environ["SAMPLE"]).resolve()
        shutil.copy(sample.with_name("paddle.rules"), project.root / "rules")
        rows = [line.split("\t") for line in sample.read_text().splitlines()]
        options = [
            *(row[0] for row in rows if row[-1] == "green"),
            "--paddle",
            OLD,
            "--mode",
            "default",
        ]
        tracing_cost(project, options)
        if os.environ.get("COMMITS"):
            replay(project, options)
with tempfile.TemporaryDirectory() as folder:
    nothing_changed(Project(folder))
