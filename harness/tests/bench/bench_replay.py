"""`run --changed` after each of Paddle's real commits, taken back one at a time.

UPSTREAM and SAMPLE are as in bench_runners.py. COMMITS is a git folder with Paddle's history.
"""

import os
import re
import shutil
import statistics
import subprocess
import tempfile

from paddle_sample import COLUMN, copy_green_files
from project import OLD, Project, paddle_python
from timing import timed_run

RELEASE_COMMIT = "8ce0de584c57"
SEARCHED = 700  # commits before the release


def git(*arguments):
    command = ["git", "--git-dir", os.environ["COMMITS"], *arguments]
    return subprocess.run(command, capture_output=True, check=True).stdout


def python_only_patches():
    """Without file modes: the wheel's differ from git's, and applying one would change it."""
    for commit in git("rev-list", "--no-merges", f"-n{SEARCHED}", RELEASE_COMMIT).decode().split():
        names = git("diff-tree", "--no-commit-id", "--name-only", "-r", commit).decode().split()
        if names and all(
            name.endswith(".py") and name.startswith(("python/paddle/", "test/")) for name in names
        ):
            patch = git("show", "--format=", commit)
            yield re.sub(rb"(?m)^(index \w+\.\.\w+) \d+$|^(old|new) mode \d+\n", rb"\1", patch)


def apply(project, patch, *options):
    command = ["git", "apply", *options]
    return not subprocess.run(
        command, input=patch, cwd=project.root, capture_output=True
    ).returncode


def show(title, seconds, full):
    print(
        f"  {title}: the median run is {full / statistics.median(seconds):.1f} times as fast, "
        f"and the mean run {full / statistics.mean(seconds):.2f} times",
        flush=True,
    )


def replay(project, files):
    """The wheel's Python is copied to python/paddle, where the commits expect it."""
    (installed,) = paddle_python(OLD).parents[1].glob("lib/*/site-packages/paddle")
    shutil.copytree(installed, project.root / "python/paddle")
    variables = {"PYTHONPATH": str(project.root / "python")}
    full = min(timed_run(project.root, *files, *COLUMN, **variables) for _ in range(2))
    store = (project.reports / "store.sqlite").read_bytes()
    seconds, refused, idle = [], 0, 0
    for patch in python_only_patches():
        if not apply(project, patch, "-R"):
            refused += 1
            continue
        present = [file for file in files if (project.root / file).exists()]
        seconds.append(timed_run(project.root, *present, *COLUMN, "--changed", **variables))
        idle += all("reused" in cell for cell in project.cells())
        assert apply(project, patch)
        (project.reports / "store.sqlite").write_bytes(store)
    print(
        f"replay: {len(seconds)} commits of Paddle ({refused} more did not apply), "
        f"of which {idle} run no file, against a full run of {full:.1f} s:"
    )
    show("all", seconds, full)
    show("the newest 100", seconds[:100], full)


if os.environ.get("UPSTREAM") and os.environ.get("COMMITS"):
    with tempfile.TemporaryDirectory() as folder:
        project = Project(folder)
        replay(project, copy_green_files(project))
